import { nextBreak } from '@marketglass/core/bars';
import { DAY, HOUR, MINUTE, SECOND } from '@marketglass/core/time';
import { parseTimeframe, type Timeframe, timeframeOf } from '@marketglass/core/timeframe';

const MEAN_MONTH = (30 * 24 + 10) * HOUR + 29 * MINUTE + 6 * SECOND;
const WEEK = 7 * DAY;
const FIRST_SATURDAY = 2 * DAY;
/** The intervals at which a feed with uneven times, such as CoinGecko's, may have been polled. */
const POLLING_STEPS = [MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 4 * HOUR, DAY];

/** Evens out daylight saving and the lengths of months. */
function nominal(step: number): number {
  if (step < 23 * HOUR) return step;
  const months = Math.round(step / MEAN_MONTH);
  if (months > 0 && Math.abs(step - months * MEAN_MONTH) <= 3.5 * DAY) return months * MEAN_MONTH;
  const days = Math.round(step / DAY) * DAY;
  return Math.abs(step - days) <= HOUR ? days : step;
}

/** The shortest step that is at least a quarter of all steps. The most common one could be the overnight gap. */
function commonStep(sorted: Float64Array): number | undefined {
  const needed = Math.max(Math.min(2, sorted.length), Math.ceil(sorted.length / 4));
  return sorted.find((step, at) => step === sorted[at + needed - 1]);
}

/** Thin trading leaves most bars out, but the rest still stand on a grid. */
function gridStep(sorted: Float64Array): number | undefined {
  const [shortest = 0] = sorted;
  return shortest % MINUTE === 0 && sorted.every((step) => step % shortest === 0) ? shortest : undefined;
}

function pollingStep(steps: Float64Array): number | undefined {
  return POLLING_STEPS.find((aim) => steps.filter((step) => Math.abs(step / aim - 1) <= 0.2).length > steps.length / 2);
}

/** Whether each step runs from a week's last session to the next week's first, as in daily bars of a Friday and a Monday. */
function spansOnlyWeekends(time: Float64Array): boolean {
  return time.subarray(1).every((next, at) => {
    const previous = time[at] ?? 0;
    const saturday = Math.ceil((previous + 1 - FIRST_SATURDAY) / WEEK) * WEEK + FIRST_SATURDAY;
    const days = nominal(next - previous) / DAY;
    // Monday begins on Sunday, by UTC, in the zones to the east.
    return (days === 3 || days === 4) && next >= saturday + DAY + 10 * HOUR;
  });
}

/** Nearly all steps are the same, and so only the others need sorting. */
function sortedSteps(time: Float64Array): Float64Array {
  const steps = new Float64Array(Math.max(0, time.length - 1));
  const middle = steps.length >> 1;
  const usual = (time[middle + 1] ?? 0) - (time[middle] ?? 0);
  let others = 0;
  for (let bar = nextBreak(time, 1, usual); bar < time.length; bar = nextBreak(time, bar + 1, usual)) {
    steps[others++] = nominal((time[bar] ?? 0) - (time[bar - 1] ?? 0));
  }
  const sorted = steps.subarray(0, others).sort();
  const shorter = sorted.findLastIndex((step) => step < nominal(usual)) + 1;
  const firstLonger = shorter + steps.length - others;
  return steps.copyWithin(firstLonger, shorter, others).fill(nominal(usual), shorter, firstLonger);
}

/** The usual step between ascending times, which weekends and holes do not sway. Ticks and a lone bar have none. */
export function inferTimeframe(time: Float64Array): Timeframe | undefined {
  const steps = sortedSteps(time);
  const step = commonStep(steps) ?? gridStep(steps) ?? pollingStep(steps);
  if (!step) return undefined;
  if (spansOnlyWeekends(time)) return timeframeOf(DAY);
  return step % MEAN_MONTH === 0 ? parseTimeframe(`${step / MEAN_MONTH}mo`) : timeframeOf(step);
}
