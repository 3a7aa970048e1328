import type { Candle } from '@marketglass/core/bars';
import { invalidInput } from '@marketglass/core/errors';
import { DAY } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import type { CandleRange } from '@marketglass/markets/model/candles';
import { istMidnight, sessionOn } from '@marketglass/venue-blinkx';
import type { PriceSeries } from './price-series.ts';
import { closeOfKey } from './sessions.ts';
import type { DayPrices } from './source.ts';

/** The index of the first of `count` ascending times that is at or after `time`. */
export function firstFrom(timeAt: (index: number) => number | undefined, count: number, time: number): number {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((timeAt(middle) ?? Infinity) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** When a candle of the venue's is whole. The day's last one is cut short by the close. */
export function candleEnd(key: string, open: number, barMs: number): number {
  const close = barMs === DAY ? sessionOn(open).close : closeOfKey(key, open);
  return open < close ? Math.min(open + barMs, close) : open + barMs;
}

/** A key's place in its series. Everything that it tells is made from the prices before that place. */
export class PlayedPrices {
  readonly key: string;
  readonly series: PriceSeries;
  /** The index of the next price to play, and its time. */
  next: number;
  nextTime: number;
  /** The index of the first price that is played. Those before it serve as history. */
  readonly first: number;
  #day = { midnight: Number.NaN, next: 0, open: 0, high: 0, low: 0, volume: 0 };

  constructor(key: string, series: PriceSeries, firstBar: number) {
    this.key = key;
    this.series = series;
    this.first = firstBar * series.pricesPerBar;
    this.next = this.first;
    this.nextTime = series.timeAt(this.next);
  }

  /** The latest day that has a price. Only the prices since the last call are added up. */
  day(): DayPrices {
    const { bars, pricesPerBar } = this.series;
    const stamp = bars.time[Math.floor((this.next - 1) / pricesPerBar)];
    if (stamp === undefined) return {};
    const midnight = istMidnight(stamp);
    const firstBar = this.#firstBarFrom(midnight);
    if (this.#day.midnight !== midnight) {
      const open = bars.open[firstBar] ?? 0;
      this.#day = { midnight, next: firstBar * pricesPerBar, open, high: open, low: open, volume: 0 };
    }
    const day = this.#day;
    for (; day.next < this.next; day.next++) {
      const { price, range } = this.series.tickAt(day.next, this.key);
      day.high = Math.max(day.high, range?.high ?? price);
      day.low = Math.min(day.low, range?.low ?? price);
      if ((day.next + 1) % pricesPerBar === 0) day.volume += bars.volume[(day.next + 1) / pricesPerBar - 1] || 0;
    }
    return {
      open: day.open,
      high: day.high,
      low: day.low,
      volume: day.volume,
      previousClose: bars.close[firstBar - 1],
    };
  }

  /** Joins the played prices into candles on the exchange's grid, and leaves out one that is not yet whole. */
  candles({ timeframe, start, end }: CandleRange, now: number): Candle[] {
    const { bars, barMs: ownMs, pricesPerBar, isDaily } = this.series;
    const barMs = timeframe.ms;
    const stepMs = ownMs || (isDaily ? DAY : 0);
    if (stepMs > 0 && barMs % stepMs !== 0) {
      throw invalidInput(
        `${timeframe.name} candles cannot be made from this replay's ${timeframeOf(stepMs).name} prices.`,
      );
    }
    const openOf = (time: number) => {
      const origin = barMs === DAY ? istMidnight(time) : sessionOn(time).open;
      return origin + Math.floor((time - origin) / barMs) * barMs;
    };
    const closedBars = Math.floor(this.next / pricesPerBar);
    const candles: Candle[] = [];
    for (let bar = this.#firstBarFrom(start); bar < closedBars; bar++) {
      const time = bars.time[bar] ?? 0;
      const open = openOf(time);
      if (open >= end) break;
      if (open < start) continue;
      if (barMs < DAY && time + ownMs > open + barMs) {
        throw invalidInput(
          `This replay's candles do not line up with ${timeframe.name} candles that start at 09:15 IST.`,
        );
      }
      let candle = candles.at(-1);
      if (candle?.[0] !== open) {
        candle = [open, bars.open[bar] ?? 0, -Infinity, Infinity, 0, 0];
        candles.push(candle);
      }
      candle[2] = Math.max(candle[2], bars.high[bar] ?? 0);
      candle[3] = Math.min(candle[3], bars.low[bar] ?? 0);
      candle[4] = bars.close[bar] ?? 0;
      candle[5] += bars.volume[bar] || 0;
    }
    const [lastOpen = 0] = candles.at(-1) ?? [];
    const hasMoreToCome = (bars.time[closedBars] ?? Infinity) < lastOpen + barMs;
    return hasMoreToCome || candleEnd(this.key, lastOpen, barMs) > now ? candles.slice(0, -1) : candles;
  }

  #firstBarFrom(time: number): number {
    const times = this.series.bars.time;
    return firstFrom((bar) => times[bar], times.length, time);
  }
}
