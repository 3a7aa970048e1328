import { firstFrom } from '@marketglass/backtest/simulation/study';
import { type Bars, nextBreak } from '@marketglass/core/bars';
import { DAY, HOUR } from '@marketglass/core/time';
import type { Gap } from '@marketglass/markets/model/candles';

/** Weekdays count from Thursday, the day on which the Unix epoch began. */
const SATURDAY = 2;
export const MIN_NIGHT_MS = 6 * HOUR;
const MIN_WEEKEND_MS = 40 * HOUR;
/** A weekend with holidays on both sides. */
const MAX_CLOSURE_MS = 5 * DAY;
/** As a share of a bar's usual move. A share's weekend gap is several times this. */
const MAX_UNBROKEN_GAP = 0.02;

const dayOf = (time: number) => Math.floor(time / DAY);
export const weekdayOf = (time: number) => ((dayOf(time) % 7) + 7) % 7;

function skipsSaturdays(time: Float64Array, barMs: number, first: number, last: number): boolean {
  const firstSaturday = (dayOf(first) + ((SATURDAY - weekdayOf(first) + 6) % 7) + 1) * DAY;
  if (firstSaturday + 8 * DAY > last) {
    // One missing Saturday may be a hole in the data, unless the hole is as long as a weekend.
    const resumes = firstFrom(time, firstSaturday + 12 * HOUR);
    const pause = (time[resumes] ?? 0) - (time[resumes - 1] ?? 0) - barMs;
    return pause >= MIN_WEEKEND_MS && pause <= MAX_CLOSURE_MS;
  }
  let onSaturday = 0;
  for (let from = 0; from < time.length; ) {
    const open = time[from] ?? 0;
    const saturday = (dayOf(open) + ((SATURDAY - weekdayOf(open) + 7) % 7)) * DAY;
    from = firstFrom(time, saturday + DAY);
    onSaturday += from - firstFrom(time, saturday);
  }
  // A few fall there when an evening session runs past midnight UTC.
  return onSaturday < 0.02 * time.length;
}

export function skipsNights(time: Float64Array, barMs: number): boolean {
  const hours = new Set<number>();
  for (const open of time) {
    for (let at = open; at < open + barMs; at += HOUR) hours.add(Math.floor((at - dayOf(at) * DAY) / HOUR));
    if ((24 - hours.size) * HOUR < MIN_NIGHT_MS) return false;
  }
  return true;
}

/** Whether supplied bars come from a market that shuts at weekends or at night. */
export function marketCloses(time: Float64Array, barMs: number): boolean {
  const first = time[0] ?? 0;
  const last = time.at(-1) ?? 0;
  if (barMs > DAY || last - first < DAY) return false;
  return skipsSaturdays(time, barMs, first, last) || skipsNights(time, barMs);
}

/** Whether the moves between bars are tiny beside those inside them, as they are in a market that never closes. */
export function opensAtLastClose({ open, close }: Bars): boolean {
  const medianMove = (from: Float64Array, to: Float64Array) =>
    to.map((price, bar) => Math.abs(Math.log(price / (from[bar] ?? price)))).sort()[to.length >> 1] ?? 0;
  return medianMove(close, open.subarray(1)) < MAX_UNBROKEN_GAP * medianMove(open, close);
}

export const tradesOnSaturday = (time: Float64Array) => time.some((open) => weekdayOf(open) === SATURDAY);

/**
 * Whether bars could as well be one session of a market that closes as a few hours of one that never does.
 * Bars that start at midnight were cut by the calendar, and not by an opening bell.
 */
export function couldBeOneSession(time: Float64Array, barMs: number): boolean {
  const first = time[0] ?? 0;
  if (barMs >= DAY || (time.at(-1) ?? 0) - first >= DAY || first % DAY === 0) return false;
  return !tradesOnSaturday(time) && skipsNights(time, barMs);
}

/** Finds missing bars. In a market that closes, nights, weekends, holidays and a daily break are not gaps. */
export function gapsIn(time: Float64Array, barMs: number, closes: boolean): Gap[] {
  const breaks: Gap[] = [];
  for (let bar = nextBreak(time, 1, barMs); bar < time.length; bar = nextBreak(time, bar + 1, barMs)) {
    const start = (time[bar - 1] ?? 0) + barMs;
    const end = time[bar] ?? 0;
    const bars = Math.round((end - start) / barMs);
    if (bars > 0) breaks.push({ start, end, bars });
  }
  if (!closes) return breaks;
  const shapeOf = ({ start, bars }: Gap) => `${start % DAY} ${bars}`;
  const repeats = new Map<string, number>();
  for (const gap of breaks) repeats.set(shapeOf(gap), (repeats.get(shapeOf(gap)) ?? 0) + 1);
  const days = ((time.at(-1) ?? 0) - (time[0] ?? 0)) / DAY;
  const isDaily = (gap: Gap) => (repeats.get(shapeOf(gap)) ?? 0) >= Math.max(2, days / 8);
  return breaks.filter((gap) => {
    const length = gap.end - gap.start;
    return length > MAX_CLOSURE_MS || (length < MIN_NIGHT_MS && !isDaily(gap));
  });
}
