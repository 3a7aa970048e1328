import { scaleLinear } from 'd3-scale';
import type { HeatMap } from '../figure.ts';
import { coarsened, heatCaption, heatFormat, heatValue, type Shade, shading } from '../model/heat.ts';
import { type Extent, extentOf, formatNumber, formatTicks } from '../numbers.ts';
import { COLORS } from '../palette.ts';
import { CAPTION_HEIGHT, caption, emptySection, MARGIN, type Section, WIDTH } from './layout.ts';
import { element, LABEL_SIZE, text, textWidth } from './svg.ts';

const TOP = CAPTION_HEIGHT + 4;
const BOTTOM = TOP + 500;
const RIGHT = WIDTH - 140;
const MAX_COLUMNS = 160;
const MAX_ROWS = 100;
const MAX_LABEL_WIDTH = 140;
const MISSING = { fill: '#d5d8de' };

export const fillOf = ({ tone, strength }: Shade) => ({ fill: COLORS[tone], 'fill-opacity': strength.toFixed(2) });

function colorKey(extent: Extent, shade: (value: number) => Shade): string[] {
  const left = RIGHT + 24;
  const width = 16;
  const height = 10;
  const y = scaleLinear(extent, [BOTTOM, TOP]);
  const bands = Array.from({ length: (BOTTOM - TOP) / height }, (_, at) => {
    const top = TOP + at * height;
    return element('rect', { x: left, y: top, width, height, ...fillOf(shade(y.invert(top + height / 2) || 0)) });
  });
  const ticks = y.ticks(7);
  const labels = ticks.length > 1 ? formatTicks(ticks, '') : ticks.map((tick) => formatNumber(tick));
  const maxWidth = WIDTH - left - width - 12;
  return [...bands, ...ticks.map((tick, at) => text(left + width + 8, y(tick), labels[at] ?? '', { maxWidth }))];
}

const widest = (labels: string[]) =>
  Math.min(MAX_LABEL_WIDTH, Math.max(...labels.map((label) => textWidth(label, LABEL_SIZE))));

/** One figure over two parameters. The first y value is at the bottom. */
export function heatSection(whole: HeatMap): Section {
  const map = coarsened(whole, MAX_COLUMNS, MAX_ROWS);
  const extent = extentOf(map.values);
  if (!extent) return emptySection(map.valueName);
  const xLabels = map.x.values.map(String);
  const yLabels = map.y.values.map(String);
  const left = Math.round(MARGIN + 34 + widest(yLabels));
  const width = (RIGHT - left) / xLabels.length;
  const height = (BOTTOM - TOP) / yLabels.length;
  const xAt = (column: number) => Math.round(left + column * width);
  const yAt = (row: number) => Math.round(BOTTOM - row * height);
  const gap = Math.min(width, height) >= 12 ? 1 : 0;
  const cell = (column: number, row: number) => ({
    x: xAt(column),
    y: yAt(row + 1),
    width: xAt(column + 1) - xAt(column) - gap,
    height: yAt(row) - yAt(row + 1) - gap,
  });
  const shade = shading(extent, { lowerIsBetter: map.lowerIsBetter, spansValues: true });
  const figure = heatFormat(extent);
  const figuresFit =
    height >= 18 &&
    width >= 30 &&
    Array.from(map.values).every((value) => textWidth(figure(value ?? 0), 12) + 6 <= width);

  const cells = yLabels.flatMap((_label, row) =>
    xLabels.map((_, column) => {
      const value = heatValue(map, column, row);
      if (!Number.isFinite(value)) return element('rect', { ...cell(column, row), ...MISSING });
      const shape = element('rect', { ...cell(column, row), ...fillOf(shade(value)) });
      const style = { size: 12, anchor: 'middle', color: COLORS.ink } as const;
      return figuresFit ? shape + text(xAt(column + 0.5), yAt(row + 0.5), figure(value), style) : shape;
    }),
  );
  const xEvery = Math.ceil((widest(xLabels) + 10) / width);
  const yEvery = Math.ceil(18 / height);
  const best = map.best && cell(map.best.column, map.best.row);
  const name = { size: 14, color: COLORS.ink, anchor: 'middle', maxWidth: BOTTOM - TOP } as const;
  const parts = [
    caption(0, heatCaption(whole, map)),
    ...cells,
    best ? element('rect', { ...best, fill: 'none', stroke: COLORS.paper, 'stroke-width': 6 }) : '',
    best ? element('rect', { ...best, fill: 'none', stroke: COLORS.ink, 'stroke-width': 2 }) : '',
    ...xLabels.map((label, at) =>
      at % xEvery ? '' : text(xAt(at + 0.5), BOTTOM + 16, label, { anchor: 'middle', maxWidth: MAX_LABEL_WIDTH }),
    ),
    ...yLabels.map((label, at) =>
      at % yEvery ? '' : text(left - 9, yAt(at + 0.5), label, { anchor: 'end', maxWidth: MAX_LABEL_WIDTH }),
    ),
    text((left + RIGHT) / 2, BOTTOM + 46, map.x.name, name),
    text(MARGIN + 7, (TOP + BOTTOM) / 2, map.y.name, { ...name, turn: -90 }),
    ...colorKey(extent, shade),
  ];
  return { height: BOTTOM + 62, parts };
}
