import type { Prices } from '../figure.ts';
import { lastAtOrBefore } from './timeline.ts';

/** The open time of the candle that holds a fill, and its price or else that candle's close. Undefined outside the candles. */
export function fillPlace(
  { time, close }: Prices,
  moment: number,
  price?: number | null,
): [number, number] | undefined {
  const bar = lastAtOrBefore(time, moment);
  const open = time[bar];
  if (open === undefined) return undefined;
  const isPastEnd = bar === time.length - 1 && moment - open > open - (time[bar - 1] ?? Number.NEGATIVE_INFINITY);
  return isPastEnd ? undefined : [open, price ?? close[bar] ?? Number.NaN];
}
