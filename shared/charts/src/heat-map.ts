import { scaleLinear } from 'd3-scale';
import { type Extent, extentOf, formatFixed, formatNumber, formatTicks } from './numbers.ts';
import { type Box, emptyPage, type Heading, MARGIN, page, WIDTH } from './page.ts';
import { COLORS, element, LABEL_SIZE, text, textWidth } from './svg.ts';

interface HeatAxis {
  name: string;
  values: readonly (number | string)[];
}

export interface HeatMap extends Heading {
  x: HeatAxis;
  y: HeatAxis;
  /** The figure for the `column`th x and the `row`th y. Null or NaN where there is none. */
  valueAt(column: number, row: number): number | null;
  valueName: string;
  lowerIsBetter?: boolean;
  /** The cell to outline. */
  best?: { column: number; row: number };
}

const HEIGHT = 720;
const TOP = 116;
const BOTTOM = HEIGHT - 76;
const RIGHT = WIDTH - 140;
const MAX_COLUMNS = 160;
const MAX_ROWS = 100;
const MAX_LABEL_WIDTH = 140;
const MISSING = '#d5d8de';
/** Orange to blue, which people with red-green colour blindness can tell apart. */
const WORST = '#b4400f';
const POOR = '#f2a468';
const NEUTRAL = '#f7f6f2';
const GOOD = '#7fb2dd';
const BEST = '#123f8c';

/** Zero is neutral where the figures straddle it. Otherwise the shades span them, so that small differences show. */
function colorScale([low, high]: Extent, lowerIsBetter: boolean): (value: number) => string {
  if (low === high) return () => GOOD;
  const reach = Math.max(-low, high);
  if (low < 0 && high > 0) {
    const shades = [WORST, POOR, NEUTRAL, GOOD, BEST];
    return scaleLinear([-reach, -reach / 2, 0, reach / 2, reach], lowerIsBetter ? shades.reverse() : shades);
  }
  const shades = high > 0 === lowerIsBetter ? [NEUTRAL, POOR, WORST] : [NEUTRAL, GOOD, BEST];
  return scaleLinear([low, low / 2 + high / 2, high], high > 0 ? shades : shades.reverse());
}

function isDark(color: string): boolean {
  const [red = 255, green = 255, blue = 255] = color.startsWith('rgb') ? (color.match(/\d+/g) ?? []).map(Number) : [];
  return 0.299 * red + 0.587 * green + 0.114 * blue < 140;
}

function colorKey(extent: Extent, color: (value: number) => string): string {
  const left = RIGHT + 24;
  const width = 16;
  const steps = 66;
  const y = scaleLinear(extent, [BOTTOM, TOP]);
  const height = (BOTTOM - TOP) / steps;
  const bands = Array.from({ length: steps }, (_, at) => {
    const top = TOP + at * height;
    return element('rect', { x: left, y: top, width, height, fill: color(y.invert(top + height / 2)) });
  });
  const ticks = y.ticks(7);
  const labels = ticks.length > 1 ? formatTicks(ticks, '') : ticks.map((tick) => formatNumber(tick));
  const maxWidth = WIDTH - left - width - 12;
  return [...bands, ...ticks.map((tick, at) => text(left + width + 8, y(tick), labels[at] ?? '', { maxWidth }))].join(
    '',
  );
}

const labelsOf = ({ values }: HeatAxis, group: number) =>
  values.filter((_, at) => at % group === 0).map((value) => String(value));
const widest = (labels: string[]) =>
  Math.min(MAX_LABEL_WIDTH, Math.max(...labels.map((label) => textWidth(label, LABEL_SIZE))));

/** A grid too fine to draw is joined into blocks, each showing its best figure. */
function blocks(map: HeatMap, across: number, down: number): number[][] {
  const columns = map.x.values.length;
  const rows = map.y.values.length;
  const grid = Array.from({ length: Math.ceil(rows / down) }, () =>
    Array<number>(Math.ceil(columns / across)).fill(Number.NaN),
  );
  for (let row = 0; row < rows; row++) {
    const cells = grid[Math.floor(row / down)] ?? [];
    for (let column = 0; column < columns; column++) {
      const value = map.valueAt(column, row) ?? Number.NaN;
      const at = Math.floor(column / across);
      const held = cells[at] ?? Number.NaN;
      if (Number.isFinite(value) && !(map.lowerIsBetter ? held <= value : held >= value)) cells[at] = value;
    }
  }
  return grid;
}

function caption(map: HeatMap, isJoined: boolean, hasMissing: boolean): string {
  const { best, x, y } = map;
  const value = best && map.valueAt(best.column, best.row);
  const place = best && `${x.name} ${x.values[best.column]}, ${y.name} ${y.values[best.row]}`;
  return [
    typeof value === 'number' ? `${map.valueName}: best ${formatNumber(value, '', 4)} at ${place}` : map.valueName,
    ...(isJoined ? ['each cell shows the best of its block'] : []),
    ...(hasMissing ? ['grey has no result'] : []),
  ].join(' · ');
}

/** One figure over two parameters, as SVG. The first y value is at the bottom. */
export function heatMap(map: HeatMap): string {
  const across = Math.max(1, Math.ceil(map.x.values.length / MAX_COLUMNS));
  const down = Math.max(1, Math.ceil(map.y.values.length / MAX_ROWS));
  const grid = blocks(map, across, down);
  const extent = extentOf(...grid);
  if (!extent) return emptyPage(map);
  const xLabels = labelsOf(map.x, across);
  const yLabels = labelsOf(map.y, down);
  const box: Box = { left: Math.round(MARGIN + 34 + widest(yLabels)), right: RIGHT, top: TOP, bottom: BOTTOM };
  const width = (box.right - box.left) / xLabels.length;
  const height = (BOTTOM - TOP) / yLabels.length;
  const xAt = (column: number) => Math.round(box.left + column * width);
  const yAt = (row: number) => Math.round(BOTTOM - row * height);
  const cell = (column: number, row: number, gap: number) => ({
    x: xAt(column),
    y: yAt(row + 1),
    width: xAt(column + 1) - xAt(column) - gap,
    height: yAt(row) - yAt(row + 1) - gap,
  });
  const color = colorScale(extent, map.lowerIsBetter ?? false);
  const gap = Math.min(width, height) >= 12 ? 1 : 0;
  const decimals = Math.max(-extent[0], extent[1]) < 10 && extent[1] - extent[0] > 0.2;
  const figure = (value: number) => (decimals ? formatFixed(value, 2) : formatNumber(value));
  const figuresFit =
    height >= 18 && width >= 30 && grid.flat().every((value) => textWidth(figure(value), 12) + 6 <= width);

  const cells = grid.flatMap((values, row) =>
    values.map((value, column) => {
      const fill = Number.isNaN(value) ? MISSING : color(value);
      const shape = element('rect', { ...cell(column, row, gap), fill });
      if (!figuresFit || Number.isNaN(value)) return shape;
      const style = { size: 12, anchor: 'middle', color: isDark(fill) ? COLORS.paper : COLORS.ink } as const;
      return shape + text(xAt(column + 0.5), yAt(row + 0.5), figure(value), style);
    }),
  );
  const xEvery = Math.ceil((widest(xLabels) + 10) / width);
  const yEvery = Math.ceil(18 / height);
  const best = map.best && cell(Math.floor(map.best.column / across), Math.floor(map.best.row / down), gap);
  const name = { size: 14, color: COLORS.ink, anchor: 'middle', maxWidth: BOTTOM - TOP } as const;
  return page(map, HEIGHT, [
    text(MARGIN, 94, caption(map, across * down > 1, grid.flat().some(Number.isNaN)), {
      color: COLORS.ink,
      maxWidth: WIDTH - 2 * MARGIN,
    }),
    ...cells,
    best ? element('rect', { ...best, fill: 'none', stroke: COLORS.paper, 'stroke-width': 6 }) : '',
    best ? element('rect', { ...best, fill: 'none', stroke: COLORS.ink, 'stroke-width': 2 }) : '',
    ...xLabels.map((label, at) =>
      at % xEvery ? '' : text(xAt(at + 0.5), BOTTOM + 16, label, { anchor: 'middle', maxWidth: MAX_LABEL_WIDTH }),
    ),
    ...yLabels.map((label, at) =>
      at % yEvery ? '' : text(box.left - 9, yAt(at + 0.5), label, { anchor: 'end', maxWidth: MAX_LABEL_WIDTH }),
    ),
    text((box.left + box.right) / 2, BOTTOM + 46, map.x.name, name),
    text(MARGIN + 7, (TOP + BOTTOM) / 2, map.y.name, { ...name, turn: -90 }),
    colorKey(extent, color),
  ]);
}
