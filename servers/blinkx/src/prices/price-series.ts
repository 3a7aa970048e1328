import type { Bars } from '@marketglass/core/bars';
import { DAY } from '@marketglass/core/time';
import { sessionOn } from '@marketglass/venue-blinkx';
import type { Tick } from './source.ts';

/** One key's prices in time order, each at the first instant when it could have been known. */
export interface PriceSeries {
  bars: Bars;
  /** Zero where each row is a single price. */
  barMs: number;
  /** Two where a bar shows its open and then its close. */
  pricesPerBar: 1 | 2;
  isDaily: boolean;
  length: number;
  /** Infinity past the end. */
  timeAt(index: number): number;
  tickAt(index: number, key: string): Tick;
}

export function seriesOfTicks(bars: Bars, isDaily: boolean): PriceSeries {
  const { time, close, ask } = bars;
  const timeAt = (index: number) => time[index] ?? Infinity;
  return {
    bars,
    barMs: 0,
    pricesPerBar: 1,
    isDaily,
    length: time.length,
    timeAt,
    tickAt: (index, key) => ({ key, time: timeAt(index), price: close[index] ?? 0, ask: ask?.close[index], isDaily }),
  };
}

/** A bar shows its open when it opens and the rest when it closes. A day's bar does so in market hours. */
export function seriesOfBars(bars: Bars, barMs: number): PriceSeries {
  const { time, open, high, low, close, ask } = bars;
  const isDaily = barMs >= DAY;
  function timeAt(index: number): number {
    const stamp = time[index >> 1];
    if (stamp === undefined) return Infinity;
    const session = sessionOn(stamp);
    if (index % 2 === 0) return isDaily ? Math.max(stamp, session.open) : stamp;
    const end = barMs === DAY && stamp < session.close ? session.close : stamp + barMs;
    return Math.min(end, timeAt(index + 1));
  }
  return {
    bars,
    barMs,
    pricesPerBar: 2,
    isDaily,
    length: 2 * time.length,
    timeAt,
    tickAt(index, key) {
      const bar = index >> 1;
      const now = timeAt(index);
      if (index % 2 === 0) {
        const openCandle = { since: now, until: timeAt(index + 1) };
        return { key, time: now, price: open[bar] ?? 0, ask: ask?.open[bar], openCandle, isDaily };
      }
      const extremes = { low: low[bar] ?? 0, high: high[bar] ?? 0, askLow: ask?.low[bar], askHigh: ask?.high[bar] };
      const range = { since: timeAt(index - 1), ...extremes };
      return { key, time: now, price: close[bar] ?? 0, ask: ask?.close[bar], range, isDaily };
    },
  };
}

/** Keeps only the closes of bars whose data had no opens, so that no order fills at a made-up price. */
export function withoutOpens(series: PriceSeries): PriceSeries {
  return {
    ...series,
    pricesPerBar: 1,
    length: series.length / 2,
    timeAt: (index) => series.timeAt(2 * index + 1),
    tickAt: (index, key) => ({
      ...series.tickAt(2 * index + 1, key),
      openCandle: { since: series.timeAt(2 * index + 2), until: series.timeAt(2 * index + 3) },
    }),
  };
}
