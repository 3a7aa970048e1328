// How a page's numbers are written down. The server packs them, and the page unpacks them.
import type { Values } from '../figure.ts';
import { extentOf } from '../numbers.ts';

/** Each value in units of the last decimal, as its distance from the one before, which compresses well. Null is a gap. */
export interface PackedColumn {
  decimals: number;
  steps: (number | null)[];
}

export interface PackedFigure {
  /** JSON, in which `{ $column: place }` stands for each column. */
  figure: string;
  columns: PackedColumn[];
}

const DIGITS = 8;
/** The smallest of a column of prices keeps this many, however large the others grow. */
const DIGITS_OF_SMALLEST = 5;
const EXACT_DIGITS = 15;

const digitsBeforePoint = (size: number) => Math.floor(Math.log10(size)) + 1;

function decimalsFor(values: Float64Array): number {
  if (values.every((value) => Number.isInteger(value) || Number.isNaN(value))) return 0;
  const [low = 0, high = 0] = extentOf(values) ?? [];
  const largest = digitsBeforePoint(Math.max(-low, high, 1e-100));
  const wanted = Math.max(2, DIGITS - largest, low > 0 ? DIGITS_OF_SMALLEST - digitsBeforePoint(low) : 0);
  return Math.max(0, Math.min(wanted, EXACT_DIGITS - largest));
}

export function packColumn(values: Float64Array): PackedColumn {
  const decimals = decimalsFor(values);
  const scale = 10 ** decimals;
  const steps: (number | null)[] = [];
  let before = 0;
  for (const value of values) {
    const units = Math.round(value * scale);
    const step = units - before;
    steps.push(Number.isFinite(step) ? step : null);
    if (Number.isFinite(step)) before += step;
  }
  return { decimals, steps };
}

/** Uses the steps' own array, since a page may have a million of them. */
export function unpackColumn({ decimals, steps }: PackedColumn): Values {
  const scale = 10 ** decimals;
  let units = 0;
  for (let at = 0; at < steps.length; at++) {
    const step = steps[at] ?? null;
    if (step === null) continue;
    units += step;
    steps[at] = units / scale;
  }
  return steps;
}
