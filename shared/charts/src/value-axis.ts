import { scaleLinear, scaleLog } from 'd3-scale';
import { type Extent, formatLogTick, formatTicks } from './numbers.ts';
import { type Box, MARGIN } from './page.ts';
import { COLORS, LABEL_SIZE, line, text, textWidth } from './svg.ts';

export interface ValueAxis {
  y(value: number): number;
  ticks: { value: number; label: string }[];
  isLog: boolean;
}

interface AxisOptions {
  unit?: string;
  /** Lets values that span a great ratio have a logarithmic scale. */
  mayBeLog?: boolean;
}

const LOG_FROM_RATIO = 20;
const TICK_SPACING = 48;
const WIDEST_LABEL = 170;
/** Beyond this, the distance between two values may overflow. */
const LARGEST = 1e300;

/** Leaves some air around the values, though not across zero, and gives a flat series a range. */
function padded([low, high]: Extent): Extent {
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (size < 1 / LARGEST) return [0, 1];
  const air = high - low > size * 1e-9 ? (high - low) * 0.05 : size * 0.01;
  return [low >= 0 ? Math.max(0, low - air) : low - air, high <= 0 ? Math.min(0, high + air) : high + air];
}

function logAxis([low, high]: Extent, range: Extent, count: number, unit: string): ValueAxis {
  const air = (high / low) ** 0.03;
  const y = scaleLog([low / air, high * air], range);
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const stride = Math.ceil((last - first) / count);
  const powers = Array.from({ length: last - first + 1 }, (_, at) => first + at).filter(
    (power) => power % stride === 0,
  );
  const values = powers
    .flatMap((power) => (last - first <= 4 ? [1, 2, 5] : [1]).map((digit) => Number(`${digit}e${power}`)))
    .filter((value) => value >= low / air && value <= high * air);
  return { y, ticks: values.map((value) => ({ value, label: formatLogTick(value, high, unit) })), isLog: true };
}

export function valueAxis(extent: Extent, top: number, bottom: number, options: AxisOptions = {}): ValueAxis {
  const { unit = '', mayBeLog = false } = options;
  const [low = 0, high = 0] = extent.map((value) => Math.max(-LARGEST, Math.min(LARGEST, value)));
  const count = Math.max(3, Math.round((bottom - top) / TICK_SPACING));
  const ratio = high / low;
  if (mayBeLog && low > 0 && ratio >= LOG_FROM_RATIO && ratio < 1e100)
    return logAxis([low, high], [bottom, top], count, unit);
  const y = scaleLinear(padded([low, high]), [bottom, top]).clamp(true);
  const values = y.ticks(count);
  const labels = formatTicks(values, unit);
  return { y, ticks: values.map((value, at) => ({ value, label: labels[at] ?? '' })), isLog: false };
}

/** Where plots start so that the labels of these axes fit before them. */
export function plotLeft(...axes: ValueAxis[]): number {
  const widths = axes.flatMap(({ ticks }) => ticks.map(({ label }) => textWidth(label, LABEL_SIZE)));
  return Math.round(MARGIN + Math.min(WIDEST_LABEL, Math.max(0, ...widths)) + 10);
}

export function drawValueAxis({ y, ticks }: ValueAxis, { left, right }: Box): string {
  const parts = ticks.map(
    ({ value, label }) =>
      line(left, y(value), right, y(value), value === 0 ? COLORS.axis : COLORS.grid) +
      text(left - 10, y(value), label, { anchor: 'end', maxWidth: WIDEST_LABEL }),
  );
  return parts.join('');
}
