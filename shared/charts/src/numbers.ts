import type { Stat } from './figure.ts';

/** `%` follows a figure; any other unit, such as a currency sign, leads it. */
function withUnit(digits: string, unit: string): string {
  const [sign, rest] = digits.startsWith('-') ? ['−', digits.slice(1)] : ['', digits];
  return unit === '%' ? `${sign}${rest}%` : `${sign}${unit}${rest}`;
}

/** Making a formatter takes far longer than using one. */
const formatters = new Map<string, Intl.NumberFormat>();

function format(value: number, options: Intl.NumberFormatOptions): string {
  const key = JSON.stringify(options);
  const formatter = formatters.get(key) ?? new Intl.NumberFormat('en-US', { signDisplay: 'negative', ...options });
  formatters.set(key, formatter);
  return formatter.format(value).replace('E', 'e');
}

function notationFor(size: number, compactFrom: number): Intl.NumberFormatOptions['notation'] {
  if (size >= 1e15 || (size > 0 && size < 1e-7)) return 'scientific';
  return size >= compactFrom ? 'compact' : 'standard';
}

/** A figure on its own, short at any magnitude. */
export function formatNumber(value: number, unit = '', digits = 3): string {
  const size = Math.abs(value);
  const notation = notationFor(size, 1e6);
  const isWhole = notation === 'standard' && size >= 10 ** digits;
  return withUnit(
    format(value, isWhole ? { maximumFractionDigits: 0 } : { notation, maximumSignificantDigits: digits }),
    unit,
  );
}

/** With exactly this many decimals, and no minus sign on a figure that rounds to zero. */
export const formatFixed = (value: number, decimals: number) =>
  withUnit(format(value, { minimumFractionDigits: decimals, maximumFractionDigits: decimals }), '');

export const formatChange = (percent: number) => `${percent > 0 ? '+' : ''}${formatNumber(percent, '%')}`;

export const formatCount = (count: number) => format(count, {});

/** An amount or a ratio: two decimals, or four digits of one that two decimals would hide. */
export function formatAmount(value: number): string {
  const size = Math.abs(value);
  return size >= 1e12 || (size > 0 && size < 0.1) ? formatNumber(value, '', 4) : formatFixed(value, 2);
}

const MAX_DECIMALS = 10;
const SAMPLE_SIZE = 50;

/** Writes prices or quantities with the same decimals: the fewest that show seven digits of a sample of them. */
export function columnFormat(values: ArrayLike<number | null>): (value: number) => string {
  let decimals = 0;
  for (let at = 0; at < values.length; at += Math.ceil(values.length / SAMPLE_SIZE)) {
    const shown = Number((values[at] ?? 0).toPrecision(7));
    while (decimals < MAX_DECIMALS && Number.isFinite(shown) && Number(shown.toFixed(decimals)) !== shown) decimals++;
  }
  return (value) => {
    const size = Math.abs(value);
    const isOutOfReach = size >= 1e15 || (size > 0 && size < 10 ** -decimals);
    // A large value among small ones has no use for all their decimals.
    const useful = Math.min(decimals, Math.max(2, 8 - Math.floor(Math.log10(size || 1))));
    return isOutOfReach ? formatNumber(value, '', 4) : formatFixed(value, useful);
  };
}

/** Has a plus sign unless it shows as zero. */
export const withSign = (figure: string) => (/^[^−]*[1-9]/.test(figure) ? `+${figure}` : figure);

export function formatStat({ value, unit, isChange }: Stat): string {
  if (typeof value === 'string') return value;
  if (value === null || !Number.isFinite(value)) return '–';
  const ratio = Math.abs(value) < 1e6 ? formatFixed(value, Number.isInteger(value) ? 0 : 2) : formatNumber(value);
  const plain = unit ? formatAmount(value) : ratio;
  const figure = unit === '%' ? `${Math.abs(value) < 1e6 ? formatFixed(value, 2) : formatNumber(value)}%` : plain;
  return isChange ? withSign(figure) : figure;
}

/** The colour of a figure that `withSign` wrote. */
export const toneOf = (figure: string) => (figure.startsWith('+') ? 'up' : figure.startsWith('−') ? 'down' : 'ink');

/** The unit to write on each tick. Any other stands once, in the panel's title. */
export const tickUnit = (unit?: string | null) => (unit === '%' ? unit : '');

/** Evenly spaced ticks, with as many decimals as tell them apart and no more. */
export function formatTicks(ticks: number[], unit: string): string[] {
  const size = Math.max(...ticks.map(Math.abs));
  const step = Math.abs((ticks[1] ?? 0) - (ticks[0] ?? 0));
  const notation = notationFor(size, Math.max(1e6, step < size / 1e4 ? 1e15 : 0));
  const decimals = Math.min(20, Math.max(0, Math.ceil(-Math.log10(step) - 0.01)));
  const options =
    notation === 'standard'
      ? { minimumFractionDigits: decimals, maximumFractionDigits: decimals }
      : { notation, maximumSignificantDigits: 12 };
  return ticks.map((tick) => withUnit(tick === 0 ? '0' : format(tick, options), unit));
}

/** In the notation of the axis's largest value, so that 500K does not stand below 1M as 500,000. */
export function formatLogTick(value: number, largest: number, unit: string): string {
  const notation = notationFor(value, largest >= 1e6 ? 1 : 1e6);
  return withUnit(format(value, { notation, maximumSignificantDigits: 1 }), unit);
}

export type Extent = [low: number, high: number];

/** The lowest and highest finite value, or undefined if there is none. */
export function extentOf(...columns: ArrayLike<number | null>[]): Extent | undefined {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (const column of columns) {
    for (let at = 0; at < column.length; at++) {
      const value = column[at] ?? Number.NaN;
      if (!Number.isFinite(value)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return low <= high ? [low, high] : undefined;
}

/** The values with NaN for each null. A column that is one already is not copied. */
export function columnOf(values: ArrayLike<number | null>): Float64Array {
  if (values instanceof Float64Array) return values;
  const column = new Float64Array(values.length);
  for (let at = 0; at < column.length; at++) column[at] = values[at] ?? Number.NaN;
  return column;
}
