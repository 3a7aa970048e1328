import { scaleLinear, scaleLog } from 'd3-scale';
import {
  linearTicks,
  logTicks,
  MAX_VALUE,
  needsLog,
  padded,
  paddedForLog,
  type ValueTick,
} from '../model/value-ticks.ts';
import type { Extent } from '../numbers.ts';
import { COLORS } from '../palette.ts';
import { type Box, MARGIN } from './layout.ts';
import { LABEL_SIZE, line, text, textWidth } from './svg.ts';

export interface ValueAxis {
  y(value: number): number;
  ticks: ValueTick[];
  isLog: boolean;
}

interface AxisOptions {
  unit?: string;
  /** Lets values that span a great ratio have a logarithmic scale. */
  mayBeLog?: boolean;
}

const TICK_SPACING = 48;
const MAX_LABEL_WIDTH = 170;
const FAR = 10_000;

/** A plot over the prices may lie far off their scale, or have no place on a logarithmic one. */
const bounded = (y: (value: number) => number, bottom: number) => (value: number) => {
  const pixel = y(value);
  return Number.isNaN(pixel) ? bottom + FAR : Math.max(-FAR, Math.min(bottom + FAR, pixel));
};

export function valueAxis(extent: Extent, top: number, bottom: number, options: AxisOptions = {}): ValueAxis {
  const { unit = '', mayBeLog = false } = options;
  const [low = 0, high = 0] = extent.map((value) => Math.max(-MAX_VALUE, Math.min(MAX_VALUE, value)));
  const count = Math.max(3, Math.round((bottom - top) / TICK_SPACING));
  const isLog = mayBeLog && needsLog([low, high]);
  const range = (isLog ? paddedForLog : padded)([low, high]);
  const y = isLog ? scaleLog(range, [bottom, top]) : scaleLinear(range, [bottom, top]);
  return { y: bounded(y, bottom), ticks: (isLog ? logTicks : linearTicks)(range, count, unit), isLog };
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
