import { extentOf } from './numbers.ts';
import { emptyPage, type Heading, legend, lineEntry, MARGIN, PLOT_TOP, page, WIDTH } from './page.ts';
import { COLORS, text } from './svg.ts';
import { drawTimeAxis, roundTimes, timeScale } from './time-axis.ts';
import { drawLine, type Series, trace } from './trace.ts';
import { drawValueAxis, plotLeft, valueAxis } from './value-axis.ts';

export interface LineChart extends Heading {
  series: (Series & { name: string })[];
  /** `%`, or a currency sign. */
  unit?: string;
}

const HEIGHT = 640;
const BOTTOM = HEIGHT - 60;
const PALETTE = [COLORS.main, '#e8830c', COLORS.up, COLORS.down, '#8b5cf6', '#0ea5c6', '#c2419a', '#6b7280'];

/** Series over time on one axis, as SVG. Past eight, the picture says how many it leaves out. */
export function lineChart(chart: LineChart): string {
  const shown = chart.series.slice(0, PALETTE.length).map((series, at) => ({ ...series, color: PALETTE[at] ?? '' }));
  const span = extentOf(...shown.map(({ time }) => time));
  const extent = extentOf(...shown.map(({ values }) => values));
  if (!span || !extent) return emptyPage(chart);
  const axis = valueAxis(extent, PLOT_TOP, BOTTOM, { unit: chart.unit });
  const box = { left: plotLeft(axis), right: WIDTH - MARGIN, top: PLOT_TOP, bottom: BOTTOM };
  const x = timeScale(span, box);
  const note = `The first ${shown.length} of ${chart.series.length} series`;
  return page(chart, HEIGHT, [
    legend(shown.map(({ name, color }) => lineEntry(name, color))),
    drawValueAxis(axis, box),
    drawTimeAxis(
      roundTimes(span).map((time) => ({ time, x: x(time) })),
      [box],
    ),
    ...shown.map((series) => drawLine(trace(series, x, axis.y), series.color, 1.7)).reverse(),
    shown.length < chart.series.length ? text(box.right, HEIGHT - 10, note, { anchor: 'end', size: 12 }) : '',
  ]);
}
