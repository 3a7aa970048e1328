import uPlot from 'uplot';
import type { Values } from '../src/figure.ts';
import type { TimeTick } from '../src/model/time-ticks.ts';
import { canBeLog, padded, paddedForLog } from '../src/model/value-ticks.ts';
import type { Extent } from '../src/numbers.ts';
import { axisStyle, valueAxis } from './axes.ts';
import { h } from './dom.ts';
import { CHARACTER_WIDTH } from './theme.ts';

export interface Line {
  /** Its points' places on the time axis. */
  positions: ArrayLike<number>;
  values: Values;
  /** A line without a colour is not drawn, and only sets the scale. */
  color?: string | undefined;
  width?: number;
  fill?: string;
  /** It may leave the plot, as a strategy's plot over the prices may. */
  isOverlay?: boolean;
}

/** One entry of a legend. */
export interface Reading {
  label: string;
  value: string;
  color?: string | undefined;
  tone?: string | undefined;
}

/** One plot on the shared time axis. */
export interface Pane {
  title: string;
  /** At full width. */
  height: number;
  lines: Line[];
  unit?: string;
  /** Set for a pane that follows the log scale: the range of all its values. */
  logExtent?: Extent | undefined;
  /** The values at a position. */
  read(position: number): Reading[];
  drawUnder?(plot: uPlot): void;
  drawOver?(plot: uPlot): void;
}

export interface PaneSetup {
  width: number;
  isLog: boolean;
  /** Only the last pane has labels on its time axis. */
  isLast: boolean;
  view(): Extent;
  ticks(): TimeTick[];
}

const TIME_AXIS_HEIGHT = 38;
const MIN_HEIGHT = 70;
/** Below this width, panes grow lower too. */
const FULL_WIDTH = 700;
const MOUSE_EVENTS = ['mousedown', 'mouseup', 'click', 'dblclick', 'mousemove', 'mouseleave', 'mouseenter'];

/** uPlot wants one list of positions for all of a plot's lines. */
function aligned(lines: Line[]): uPlot.AlignedData {
  const positions = lines[0]?.positions ?? [];
  if (lines.every((line) => line.positions === positions)) {
    return [positions, ...lines.map(({ values }) => values)] as uPlot.AlignedData;
  }
  return uPlot.join(lines.map((line) => [Array.from(line.positions), Array.from(line.values)]));
}

/** Each label stands over its larger unit whenever that changes. One that the left edge would cut is left out. */
function timeLabels(plot: uPlot, ticks: TimeTick[]): string[] {
  let shownContext = '';
  return ticks.map(({ position, label, context }) => {
    // The toolbar names the zone.
    const beneath = context === shownContext ? '' : context.replace(/ UTC.*/, '');
    if (plot.valToPos(position, 'x') < (CHARACTER_WIDTH * Math.max(label.length, beneath.length)) / 2) return '';
    shownContext = context;
    return `${label}\n${beneath}`;
  });
}

function timeAxis({ isLast, ticks }: PaneSetup): uPlot.Axis {
  return {
    ...axisStyle(),
    size: isLast ? TIME_AXIS_HEIGHT : 0,
    lineGap: 1.25,
    splits: () => ticks().map(({ position }) => position),
    values: (plot) => (isLast ? timeLabels(plot, ticks()) : []),
  };
}

export function createPlot(pane: Pane, setup: PaneSetup, parent: HTMLElement): uPlot {
  const { lines, logExtent, drawUnder, drawOver } = pane;
  const { width, isLast, view } = setup;
  const isLog = setup.isLog && logExtent !== undefined && canBeLog(logExtent);
  const height = Math.max(MIN_HEIGHT, Math.round(pane.height * Math.min(1, 0.45 + (0.55 * width) / FULL_WIDTH)));
  const clipped = (draw: (plot: uPlot) => void) => (plot: uPlot) => {
    const { ctx, bbox } = plot;
    ctx.save();
    ctx.beginPath();
    ctx.rect(bbox.left, 0, bbox.width, bbox.top + bbox.height);
    ctx.clip();
    draw(plot);
    ctx.restore();
  };
  const range = (_: uPlot, low: number | null, high: number | null): Extent => {
    if (low === null || high === null) return [1, 10];
    if (pane.unit === '%' && high <= 0) return [Math.min(-1, low * 1.05), 0];
    return (isLog ? paddedForLog : padded)([low, high]);
  };
  const options: uPlot.Options = {
    width,
    height: height + (isLast ? TIME_AXIS_HEIGHT : 0),
    padding: [7, 0, isLast ? 0 : 7, 0],
    legend: { show: false },
    select: { show: false, left: 0, top: 0, width: 0, height: 0 },
    // The chart as a whole follows the pointer, and moves each plot's cursor.
    cursor: { points: { show: false }, bind: Object.fromEntries(MOUSE_EVENTS.map((name) => [name, () => null])) },
    scales: { x: { time: false, range: () => view() }, y: { distr: isLog ? 3 : 1, range } },
    axes: [timeAxis(setup), valueAxis(width, pane.unit ?? '', isLog)],
    series: [
      {},
      ...lines.map(({ color, width: lineWidth = 1.5, fill, isOverlay, values }): uPlot.Series => {
        const points = { show: color !== undefined && values.length === 1 };
        const style = color ? { stroke: color, width: lineWidth, fill } : { paths: () => null };
        return { ...style, points, auto: !isOverlay, pxAlign: 0 };
      }),
    ],
    hooks: { drawAxes: drawUnder ? [clipped(drawUnder)] : [], draw: drawOver ? [clipped(drawOver)] : [] },
  };
  return new uPlot(options, aligned(lines), parent);
}

export function readingElements(readings: Reading[]): HTMLElement[] {
  return readings.map(({ label, value, color, tone }) =>
    h(
      'span',
      { class: 'reading' },
      color && h('i', { style: `background: ${color}` }),
      label !== '' && h('span', { class: 'label' }, `${label} `),
      h('b', { class: tone }, value),
    ),
  );
}
