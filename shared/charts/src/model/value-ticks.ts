import { scaleLinear } from 'd3-scale';
import { type Extent, formatLogTick, formatTicks } from '../numbers.ts';

export interface ValueTick {
  value: number;
  label: string;
}

/** Beyond this, the distance between two values may overflow. */
export const MAX_VALUE = 1e300;
const LOG_FROM_RATIO = 20;
/** Below this ratio, too few round multiples of ten lie between the ends. */
const LOG_TICKS_FROM_RATIO = 10;

export const canBeLog = ([low, high]: Extent) => low > 0 && high / low < 1e100;

/** Whether the values span so great a ratio that a linear scale would flatten most of them. */
export const needsLog = (extent: Extent) => canBeLog(extent) && extent[1] / extent[0] >= LOG_FROM_RATIO;

/** Leaves some padding around the values, though not across zero, and gives a flat series a range. */
export function padded([low, high]: Extent): Extent {
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (size < 1 / MAX_VALUE) return [0, 1];
  const padding = high - low > size * 1e-9 ? (high - low) * 0.05 : size * 0.01;
  return [
    low >= 0 ? Math.max(0, low - padding) : low - padding,
    high <= 0 ? Math.min(0, high + padding) : high + padding,
  ];
}

export function paddedForLog([low, high]: Extent): Extent {
  const padding = high / low > 1 + 1e-9 ? (high / low) ** 0.04 : 1.01;
  return [low / padding, high * padding];
}

export function linearTicks(range: Extent, count: number, unit: string): ValueTick[] {
  const values = scaleLinear(range, [0, 1]).ticks(count);
  const labels = formatTicks(values, unit);
  return values.map((value, at) => ({ value, label: labels[at] ?? '' }));
}

export function logTicks([low, high]: Extent, count: number, unit: string): ValueTick[] {
  if (high / low < LOG_TICKS_FROM_RATIO) return linearTicks([low, high], count, unit);
  const first = Math.floor(Math.log10(low));
  const last = Math.ceil(Math.log10(high));
  const stride = Math.ceil((last - first) / count);
  const digits = Math.log10(high / low) <= Math.max(2, count / 2) ? [1, 2, 5] : [1];
  return Array.from({ length: last - first + 1 }, (_, at) => first + at)
    .filter((power) => digits.length > 1 || power % stride === 0)
    .flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)))
    .filter((value) => value >= low && value <= high)
    .map((value) => ({ value, label: formatLogTick(value, high, unit) }));
}
