import { extentOf, formatNumber } from './numbers.ts';
import { emptyPage, type Heading, MARGIN, page, WIDTH } from './page.ts';
import { COLORS, element, LABEL_SIZE, text, textWidth } from './svg.ts';
import { drawValueAxis, plotLeft, valueAxis } from './value-axis.ts';

export interface BarChart extends Heading {
  bars: { label: string; value: number | null }[];
  /** `%`, or a currency sign. */
  unit?: string;
}

const TOP = 104;
const BOTTOM = 540;
const MAX_BARS = 500;
const MAX_BAR_WIDTH = 90;
const MAX_LABEL_WIDTH = 150;
const VALUE_SIZE = 12;

/** Keeps the bar furthest from zero in each group of `size` neighbours. */
function largestOfEach(bars: BarChart['bars'], size: number): BarChart['bars'] {
  return Array.from({ length: Math.ceil(bars.length / size) }, (_, group) =>
    bars
      .slice(group * size, (group + 1) * size)
      .reduce((best, bar) => (Math.abs(bar.value ?? 0) > Math.abs(best.value || 0) ? bar : best)),
  );
}

/** One bar for each label, in the order given, as SVG. Where some are negative, colour shows the sign. */
export function barChart(chart: BarChart): string {
  const group = Math.max(1, Math.ceil(chart.bars.length / MAX_BARS));
  const bars = largestOfEach(chart.bars, group);
  const extent = extentOf(bars.map(({ value }) => value));
  if (!extent) return emptyPage(chart);
  const axis = valueAxis([Math.min(0, extent[0]), Math.max(0, extent[1])], TOP, BOTTOM, { unit: chart.unit });
  const box = { left: plotLeft(axis), right: WIDTH - MARGIN, top: TOP, bottom: BOTTOM };
  const slot = (box.right - box.left) / bars.length;
  const width = Math.min(MAX_BAR_WIDTH, slot * 0.74);
  const labelWidth = Math.min(MAX_LABEL_WIDTH, Math.max(...bars.map(({ label }) => textWidth(label, LABEL_SIZE))));
  const isTurned = labelWidth + 8 > slot;
  const labelEvery = isTurned ? Math.ceil(26 / slot) : 1;
  const figures = bars.map(({ value }) =>
    value !== null && Number.isFinite(value) ? formatNumber(value, chart.unit) : '',
  );
  const figuresFit = figures.every((figure) => textWidth(figure, VALUE_SIZE) + 4 <= slot);
  const height = Math.round(BOTTOM + 64 + (isTurned ? labelWidth * 0.71 : 0));

  const parts = bars.flatMap(({ label, value }, at) => {
    const x = box.left + (at + 0.5) * slot;
    const style = isTurned
      ? ({ anchor: 'end', turn: -45, maxWidth: Math.min(MAX_LABEL_WIDTH, x * 1.35) } as const)
      : ({ anchor: 'middle', maxWidth: slot - 8 } as const);
    const name = at % labelEvery === 0 ? text(x, BOTTOM + 22, label, style) : '';
    if (value === null || !figures[at]) return name;
    const zero = axis.y(0);
    const end = axis.y(value);
    const fill = extent[0] >= 0 ? COLORS.main : value < 0 ? COLORS.down : COLORS.up;
    const bar = element('rect', {
      x: x - width / 2,
      y: Math.min(zero, end),
      width,
      height: Math.max(1, Math.abs(end - zero)),
      fill,
    });
    const figure = text(x, end + (value < 0 ? 11 : -11), figures[at], {
      size: VALUE_SIZE,
      color: COLORS.ink,
      anchor: 'middle',
    });
    return [name, bar, figuresFit ? figure : ''];
  });
  const note =
    group > 1 ? text(box.right, height - 14, `The largest of every ${group} values`, { anchor: 'end', size: 12 }) : '';
  return page(chart, height, [drawValueAxis(axis, box), ...parts, note]);
}
