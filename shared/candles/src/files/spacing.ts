import { DAY, HOUR, MINUTE } from '@marketglass/core/time';
import { parseTimeframe, type Timeframe, timeframeOf } from '@marketglass/core/timeframe';

const MEAN_MONTH = 30.44 * DAY;
/** What a feed with unsteady times, such as CoinGecko's, may be aiming at. */
const POLLING_STEPS = [MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 4 * HOUR, DAY];

/** Evens out daylight saving and the lengths of months. */
function nominal(step: number): number {
  if (step < 23 * HOUR) return step;
  const months = Math.round(step / MEAN_MONTH);
  if (months > 0 && Math.abs(step - months * MEAN_MONTH) <= 3.5 * DAY) return months * MEAN_MONTH;
  const days = Math.round(step / DAY) * DAY;
  return Math.abs(step - days) <= HOUR ? days : step;
}

function commonest(sorted: Float64Array): { step: number; count: number } {
  let best = { step: 0, count: 0 };
  let count = 0;
  sorted.forEach((step, at) => {
    count = step === sorted[at - 1] ? count + 1 : 1;
    if (count > best.count) best = { step, count };
  });
  return best;
}

/** The usual step between ascending times, which weekends and holes do not sway. Ticks and a lone bar have none. */
export function inferTimeframe(time: Float64Array): Timeframe | undefined {
  const steps = time
    .subarray(1)
    .map((value, at) => nominal(value - (time[at] ?? 0)))
    .sort();
  const { step, count } = commonest(steps);
  if (step > 0 && count >= steps.length / 4 && (count > 1 || step % MINUTE === 0 || steps.length === 1)) {
    return step % MEAN_MONTH === 0 ? parseTimeframe(`${step / MEAN_MONTH}mo`) : timeframeOf(step);
  }
  const isNear = (aim: number) => steps.filter((one) => Math.abs(one / aim - 1) <= 0.2).length > steps.length / 2;
  const aim = POLLING_STEPS.find(isNear);
  return aim ? timeframeOf(aim) : undefined;
}
