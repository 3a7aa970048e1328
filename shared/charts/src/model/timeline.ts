import { DAY } from '@marketglass/core/time';
import { extentOf } from '../numbers.ts';

/** Where moments lie along the time axis. Positions rise with time, in no particular unit. */
export interface Timeline {
  /** Whether one position is one candle. */
  hasCandles: boolean;
  positionOf(time: number): number;
  positionsOf(time: ArrayLike<number>): Float64Array;
  timeAt(position: number): number;
  /** The first moment from `time` on that has a place of its own on the axis. */
  nextShown(time: number): number;
}

/** Nights, weekends and holidays are shorter than this. */
const LONGEST_CLOSURE = 7 * DAY;

/** The place of the last value that is at most `value`, or -1. */
export function lastAtOrBefore(ascending: ArrayLike<number>, value: number): number {
  let low = -1;
  let high = ascending.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((ascending[middle] ?? 0) <= value) low = middle;
    else high = middle;
  }
  return low;
}

/** Reads `to` where `from` has `value`, along straight lines that go on past both ends with `slope`. */
export function interpolate(from: ArrayLike<number>, to: ArrayLike<number | null>, value: number, slope = 0): number {
  const at = Math.max(0, lastAtOrBefore(from, value));
  const start = from[at] ?? 0;
  const before = to[at] ?? Number.NaN;
  if (value <= start || at === from.length - 1) return before + (value - start) * slope;
  return before + (((to[at + 1] ?? Number.NaN) - before) * (value - start)) / ((from[at + 1] ?? 0) - start);
}

const same = (time: number) => time;
const CLOCK: Timeline = {
  hasCandles: false,
  positionOf: same,
  positionsOf: (time) => new Float64Array(time),
  timeAt: same,
  nextShown: same,
};

/** Candles stand side by side, one position apart. A gap longer than any closure keeps its true width. */
function candleTimeline(opens: ArrayLike<number>): Timeline {
  // Plain loops, since a page does this for every candle before it can show anything.
  const gaps = new Float64Array(opens.length - 1);
  for (let bar = 0; bar < gaps.length; bar++) gaps[bar] = (opens[bar + 1] ?? 0) - (opens[bar] ?? 0);
  const longest = Math.max(LONGEST_CLOSURE, 1.5 * (extentOf(gaps)?.[0] ?? 0));
  let usualMs = 0;
  let usualCount = 0;
  for (let bar = 0; bar < gaps.length; bar++) {
    if ((gaps[bar] ?? 0) > longest) continue;
    usualMs += gaps[bar] ?? 0;
    usualCount++;
  }
  const msPerPosition = usualMs / usualCount || 1;
  const positions = new Float64Array(opens.length);
  for (let bar = 0; bar < gaps.length; bar++) {
    const gap = gaps[bar] ?? 0;
    positions[bar + 1] = (positions[bar] ?? 0) + (gap > longest ? gap / msPerPosition : 1);
  }
  return {
    hasCandles: true,
    positionsOf(time) {
      return time === opens ? positions : new Float64Array(time).map((moment) => this.positionOf(moment));
    },
    positionOf: (time) => interpolate(opens, positions, time, 1 / msPerPosition),
    timeAt: (position) => interpolate(positions, opens, position, msPerPosition),
    nextShown(time) {
      const bar = lastAtOrBefore(opens, time);
      const isInClosure = opens[bar] !== time && (gaps[bar] ?? Number.POSITIVE_INFINITY) <= longest;
      return isInClosure ? (opens[bar + 1] ?? time) : time;
    },
  };
}

/** Follows these candles, or the clock where there are none. */
export function timelineOf(opens: ArrayLike<number> = []): Timeline {
  if (opens.length === 0) return CLOCK;
  return candleTimeline(opens.length > 1 ? opens : [opens[0] ?? 0, (opens[0] ?? 0) + DAY]);
}
