import { firstFrom } from '@marketglass/backtest/simulation/study';
import { DAY } from '@marketglass/core/time';
import { MIN_NIGHT_MS, skipsNights, weekdayOf } from './sessions.ts';

export const WEEK = 7 * DAY;
const YEAR = 365 * DAY;
const WEEKS_PER_YEAR = YEAR / WEEK;
/** From a quarter on, the holidays in the data are a fair sample of the year's. */
const WEEKS_WITH_HOLIDAYS = 13;
const WEEKS_FOR_MEDIAN = 3;

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The first and the last session are left out where the data begins or ends in the middle of them. */
function barsPerSession(time: Float64Array, barMs: number): number {
  const counts: number[] = [];
  let start = 0;
  for (let bar = 1; bar <= time.length; bar++) {
    if ((time[bar] ?? Infinity) - (time[bar - 1] ?? 0) - barMs < MIN_NIGHT_MS) continue;
    counts.push(bar - start);
    start = bar;
  }
  const longest = Math.max(...counts);
  return mean(counts.filter((count, at) => (at > 0 && at < counts.length - 1) || count >= 0.9 * longest));
}

function barsPerWeek(time: Float64Array, barMs: number, scheduled: number | undefined): number {
  const [first = 0] = time;
  const weeks = Math.floor(((time.at(-1) ?? 0) + barMs - first) / WEEK);
  const barsBefore = (week: number) => firstFrom(time, first + week * WEEK);
  if (weeks >= WEEKS_WITH_HOLIDAYS) return barsBefore(weeks) / weeks;
  if (scheduled !== undefined) return scheduled;
  if (weeks >= WEEKS_FOR_MEDIAN) {
    const counts = Float64Array.from({ length: weeks }, (_, week) => barsBefore(week + 1) - barsBefore(week));
    const median = counts.sort()[weeks >> 1];
    return median || barsBefore(weeks) / weeks;
  }
  const days = new Set(time.map(weekdayOf)).size === 7 ? 7 : 5;
  return days * (skipsNights(time, barMs) ? barsPerSession(time, barMs) : DAY / barMs);
}

/**
 * Counts the bars in a year of a market that closes. Under a year, the rate is taken over whole weeks or sessions, because a few days
 * hold too few nights and weekends. `scheduled` is the bars in a week by the venue's calendar, where there is one.
 */
export function barsSeenPerYear(time: Float64Array, barMs: number, scheduled?: number): number {
  const span = (time.at(-1) ?? 0) - (time[0] ?? 0) + barMs;
  if (span >= YEAR) return (time.length * YEAR) / span;
  return barsPerWeek(time, barMs, scheduled) * WEEKS_PER_YEAR;
}
