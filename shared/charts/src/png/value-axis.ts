import { scaleLinear, scaleLog } from 'd3-scale';
import { type Extent, formatLogTick, formatTicks } from '../numbers.ts';
import { COLORS } from '../palette.ts';
import { type Box, MARGIN } from './layout.ts';
import { LABEL_SIZE, line, text, textWidth } from './svg.ts';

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
const MAX_LABEL_WIDTH = 170;
/** Beyond this, the distance between two values may overflow. */
const MAX_VALUE = 1e300;
const FAR = 10_000;

/** Leaves some padding around the values, though not across zero, and gives a flat series a range. */
function padded([low, high]: Extent): Extent {
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (size < 1 / MAX_VALUE) return [0, 1];
  const padding = high - low > size * 1e-9 ? (high - low) * 0.05 : size * 0.01;
  return [
    low >= 0 ? Math.max(0, low - padding) : low - padding,
    high <= 0 ? Math.min(0, high + padding) : high + padding,
  ];
}

/** A plot over the prices may lie far off their scale, or have no place on a logarithmic one. */
const bounded = (y: (value: number) => number, bottom: number) => (value: number) => {
  const pixel = y(value);
  return Number.isNaN(pixel) ? bottom + FAR : Math.max(-FAR, Math.min(bottom + FAR, pixel));
};

function logAxis([low, high]: Extent, range: Extent, count: number, unit: string): ValueAxis {
  const padding = (high / low) ** 0.03;
  const y = scaleLog([low / padding, high * padding], range);
  const first = Math.floor(Math.log10(low));
  const last = Math.ceil(Math.log10(high));
  const stride = Math.ceil((last - first) / count);
  const powers = Array.from({ length: last - first + 1 }, (_, at) => first + at).filter(
    (power) => power % stride === 0,
  );
  const values = powers
    .flatMap((power) => (last - first <= 4 ? [1, 2, 5] : [1]).map((digit) => Number(`${digit}e${power}`)))
    .filter((value) => value >= low / padding && value <= high * padding);
  const ticks = values.map((value) => ({ value, label: formatLogTick(value, high, unit) }));
  return { y: bounded(y, range[0]), ticks, isLog: true };
}

export function valueAxis(extent: Extent, top: number, bottom: number, options: AxisOptions = {}): ValueAxis {
  const { unit = '', mayBeLog = false } = options;
  const [low = 0, high = 0] = extent.map((value) => Math.max(-MAX_VALUE, Math.min(MAX_VALUE, value)));
  const count = Math.max(3, Math.round((bottom - top) / TICK_SPACING));
  const ratio = high / low;
  if (mayBeLog && low > 0 && ratio >= LOG_FROM_RATIO && ratio < 1e100)
    return logAxis([low, high], [bottom, top], count, unit);
  const y = scaleLinear(padded([low, high]), [bottom, top]);
  const values = y.ticks(count);
  const labels = formatTicks(values, unit);
  return {
    y: bounded(y, bottom),
    ticks: values.map((value, at) => ({ value, label: labels[at] ?? '' })),
    isLog: false,
  };
}

/** Where plots start so that the labels of these axes fit before them. */
export function plotLeft(...axes: ValueAxis[]): number {
  const widths = axes.flatMap(({ ticks }) => ticks.map(({ label }) => textWidth(label, LABEL_SIZE)));
  return Math.round(MARGIN + Math.min(MAX_LABEL_WIDTH, Math.max(0, ...widths)) + 10);
}

export function drawValueAxis({ y, ticks }: ValueAxis, { left, right }: Box): string {
  const parts = ticks.map(
    ({ value, label }) =>
      line(left, y(value), right, y(value), value === 0 ? COLORS.axis : COLORS.grid) +
      text(left - 10, y(value), label, { anchor: 'end', maxWidth: MAX_LABEL_WIDTH }),
  );
  return parts.join('');
}
