import { DAY, MINUTE } from '@marketglass/core/time';
import { scaleUtc } from 'd3-scale';
import type { Extent } from '../numbers.ts';
import type { Timeline } from './timeline.ts';

export interface TimeTick {
  position: number;
  label: string;
  /** The larger unit, to write beneath the label whenever it changes. */
  context: string;
}

const areDays = (times: number[]) => times.every((time) => time % DAY === 0);
const areMonths = (times: number[]) =>
  times.length > 1 && areDays(times) && times.every((time) => new Date(time).getUTCDate() === 1);

export function zoneName(zoneMs: number): string {
  return zoneMs === 0 ? 'UTC' : `UTC${zoneMs > 0 ? '+' : '−'}${new Date(Math.abs(zoneMs)).toISOString().slice(11, 16)}`;
}

function labeller(times: number[], zone: string): (time: number) => Omit<TimeTick, 'position'> {
  const isDays = areDays(times);
  const isMonths = areMonths(times);
  const isYears = isMonths && times.every((time) => new Date(time).getUTCMonth() === 0);
  const secondsLength = times.every((time) => time % 1000 === 0) ? 8 : 12;
  const clockLength = times.every((time) => time % MINUTE === 0) ? 5 : secondsLength;
  return (time) => {
    const [, day = '', month = '', year = ''] = new Date(time).toUTCString().split(' ');
    if (isYears) return { label: year, context: '' };
    if (isDays) return { label: isMonths ? month : `${Number(day)} ${month}`, context: year };
    const clock = new Date((time % DAY) + DAY).toISOString().slice(11, 11 + clockLength);
    return { label: clock, context: `${Number(day)} ${month} ${year} ${zone}` };
  };
}

/**
 * About `wanted` round moments between two positions, by a clock `zoneMs` ahead of UTC.
 * One that falls while the market is closed moves to the next candle, and shows that candle's time.
 */
export function timeTicks(timeline: Timeline, span: Extent, wanted: number, zoneMs = 0): TimeTick[] {
  // Ticks are never finer than the candles.
  const [from, to] = timeline.hasCandles ? [Math.ceil(span[0]), Math.floor(span[1])] : span;
  const count = timeline.hasCandles ? Math.min(wanted, to - from) : wanted;
  const start = Math.round(timeline.timeAt(from)) + zoneMs;
  const end = Math.round(timeline.timeAt(to)) + zoneMs;
  const round = end > start ? scaleUtc([start, end], [0, 1]).ticks(count).map(Number) : [];
  const moments = round.length > 0 ? round : [start];
  const ticks = moments
    .map((moment) => {
      const shown = timeline.nextShown(moment - zoneMs);
      const local = areDays(moments) ? Math.floor((shown + zoneMs) / DAY) * DAY : shown + zoneMs;
      return { position: timeline.positionOf(shown), time: areMonths(moments) ? moment : local };
    })
    .filter(({ position }, at, all) => position <= to && position !== all[at + 1]?.position);
  const label = labeller(
    ticks.map(({ time }) => time),
    zoneName(zoneMs),
  );
  return ticks.map(({ position, time }) => ({ position, ...label(time) }));
}
