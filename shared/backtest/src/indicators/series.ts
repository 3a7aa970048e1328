import { allocateSeries, isLent } from './series-memory.ts';

/** One value a bar. NaN stands where the value is undefined. */
export type Series = Float64Array;

export const undefinedSeries = (length: number): Series => allocateSeries(length).fill(Number.NaN);

/**
 * Fills `output` from an `input` that has no undefined value and at least `period` values. The first `period` outputs
 * start as NaN. It must write every later one, since those hold what the memory's last user left.
 */
type Kernel = (input: Series, period: number, output: Series) => void;

/** Candle columns that have no undefined value. A sweep reads each many times, and none is ever changed. */
const whollyDefined = new WeakSet<Series>();

function firstUndefined(input: Series, from: number): number {
  if (whollyDefined.has(input)) return input.length;
  if (from === 0 && !input.includes(Number.NaN)) {
    if (!isLent(input)) whollyDefined.add(input);
    return input.length;
  }
  let bar = from;
  while (bar < input.length && !Number.isNaN(input[bar])) bar++;
  return bar;
}

/** Makes an indicator that starts afresh after each undefined input, such as another indicator's warm-up. */
export function overDefined(kernel: Kernel): (input: Series, period: number) => Series {
  return (input, period) => {
    const output = allocateSeries(input.length);
    for (let start = 0; start < input.length; ) {
      const end = firstUndefined(input, start);
      output.fill(Number.NaN, start, Math.min(end, start + period));
      if (end - start >= period) kernel(input.subarray(start, end), period, output.subarray(start, end));
      if (end < input.length) output[end] = Number.NaN;
      start = end + 1;
    }
    return output;
  };
}

/** `weightA` × `a` + `weightB` × `b`. */
export function blend(weightA: number, a: Series, weightB: number, b: Series): Series {
  const output = allocateSeries(a.length);
  for (let bar = 0; bar < a.length; bar++) output[bar] = weightA * a[bar]! + weightB * b[bar]!;
  return output;
}

/** Undefined where the divisor is zero. */
export function ratio(scale: number, dividend: Series, divisor: Series): Series {
  const output = allocateSeries(dividend.length);
  for (let bar = 0; bar < output.length; bar++) {
    output[bar] = divisor[bar] === 0 ? Number.NaN : (scale * dividend[bar]!) / divisor[bar]!;
  }
  return output;
}

/** Each bar gets the value of the one before. */
export function delayed(input: Series): Series {
  return input.slice().copyWithin(1, 0).fill(Number.NaN, 0, 1);
}
