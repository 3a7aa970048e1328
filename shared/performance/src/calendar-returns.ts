import { instantsOf, offsetAt, type Zone } from '@marketglass/core/time-zones';
import type { EquityCurve } from './curve.ts';
import { returnBetween } from './figures.ts';

export const UTC: Zone = { offset: 0 };

export interface PeriodReturn {
  /** Such as `2024-03` or `2024`. */
  name: string;
  startEquity: number;
  endEquity: number;
  /** Null if the period began with nothing. */
  returnPct: number | null;
  /** The curve covers only part of it. */
  isPart: boolean;
}

export interface Calendar {
  zone: Zone;
  /** A curve may miss less than this at a period's start or end, and still count as covering it. */
  slackMs: number;
}

const wallTimeOf = (time: number, zone: Zone) => time + (zone.offset ?? offsetAt(zone.region, time));

function instantOf(wallTime: number, zone: Zone): number {
  if (zone.offset !== undefined) return wallTime - zone.offset;
  // Some regions skip midnight when their clocks change.
  return instantsOf(zone.region, wallTime)[0] ?? wallTime - offsetAt(zone.region, wallTime);
}

function periodAround(time: number, length: 'month' | 'year', zone: Zone) {
  const date = new Date(wallTimeOf(time, zone));
  const year = date.getUTCFullYear();
  const [firstMonth, months] = length === 'month' ? [date.getUTCMonth(), 1] : [0, 12];
  return {
    name: date.toISOString().slice(0, length === 'month' ? 7 : 4),
    start: instantOf(Date.UTC(year, firstMonth), zone),
    end: instantOf(Date.UTC(year, firstMonth + months), zone),
  };
}

/** The change in equity over each calendar month or year that has a point. Each runs from the last point before it. */
export function calendarReturns(curve: EquityCurve, length: 'month' | 'year', calendar: Calendar): PeriodReturn[] {
  const { time, equity, barMs } = curve;
  const { zone, slackMs } = calendar;
  const first = time[0]!;
  const last = time.at(-1)! + barMs;
  // An account is valued at its own midnight, to close the day before. UTC months keep LEAN's rule, which does not look back.
  const lookBackMs = barMs === 0 && zone.offset !== 0 ? 1 : 0;
  const placeOf = (point: number) => Math.max(first, time[point]! - lookBackMs);
  const periods = [];
  let startEquity = curve.start;
  for (let point = 0; point < time.length; point++) {
    const { name, start, end } = periodAround(placeOf(point), length, zone);
    for (let after = time.length; point + 1 < after; ) {
      const middle = (point + after) >>> 1;
      if (placeOf(middle) < end) point = middle;
      else after = middle;
    }
    const endEquity = equity[point]!;
    const returnPct = startEquity > 0 ? 100 * returnBetween(startEquity, endEquity) : null;
    const isPart = first - start >= slackMs || end - last >= slackMs;
    periods.push({ name, startEquity, endEquity, returnPct, isPart });
    startEquity = endEquity;
  }
  return periods;
}
