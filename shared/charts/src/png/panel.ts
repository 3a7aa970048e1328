import type { LinePanel } from '../figure.ts';
import { withUnit } from '../model/run.ts';
import { type Extent, extentOf, tickUnit } from '../numbers.ts';
import { SERIES_COLORS, seriesColor } from '../palette.ts';
import { type Box, type LegendEntry, lineEntry } from './layout.ts';
import { drawLine, type Scale, trace } from './trace.ts';

export interface Frame {
  box: Box;
  /** From a time. */
  x: Scale;
  y: Scale;
  /** The width of one candle's place. */
  slot: number;
}

/** One plot on the shared time axis. */
export interface Panel {
  title: string;
  legend?: LegendEntry[];
  height: number;
  /** A panel with no extent has nothing to draw, and is left out. */
  extent: Extent | undefined;
  unit?: string;
  mayBeLog?: boolean;
  draw(frame: Frame): string[];
}

/** Past eight series, the legend says how many it leaves out. */
export function linePanel({ title, unit, series }: LinePanel, height: number, colorOf = seriesColor): Panel {
  const shown = series.slice(0, SERIES_COLORS.length);
  const note = shown.length < series.length ? [{ label: `The first ${shown.length} of ${series.length} series` }] : [];
  return {
    title: withUnit(title, unit),
    legend: [
      ...shown
        .map(({ name }, at) => lineEntry(name, colorOf(at)))
        .filter(({ label }) => shown.length > 1 || label !== title),
      ...note,
    ],
    height,
    extent: extentOf(...shown.map(({ values }) => values)),
    unit: tickUnit(unit),
    draw: ({ x, y }) => shown.map((one, at) => drawLine(trace(one, x, y), colorOf(at), 1.5)).reverse(),
  };
}
