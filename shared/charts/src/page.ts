import { COLORS, element, LABEL_SIZE, text, textWidth } from './svg.ts';

export const WIDTH = 1200;
export const MARGIN = 28;
/** Where the plot starts, below the heading and the legend. */
export const PLOT_TOP = 116;
const LEGEND_Y = 94;

export interface Heading {
  title: string;
  subtitle?: string;
}

export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export function page({ title, subtitle = '' }: Heading, height: number, parts: string[]): string {
  const maxWidth = WIDTH - 2 * MARGIN;
  const content = [
    element('rect', { width: WIDTH, height, fill: COLORS.paper }),
    text(MARGIN, 34, title, { size: 21, color: COLORS.ink, maxWidth }),
    text(MARGIN, 62, subtitle, { size: 14, maxWidth }),
    ...parts,
  ];
  const root = { xmlns: 'http://www.w3.org/2000/svg', width: WIDTH, height, 'font-family': 'DejaVu Sans' };
  return element('svg', root, content.join(''));
}

export function emptyPage(heading: Heading): string {
  return page(heading, 240, [text(WIDTH / 2, 150, 'No data to draw', { size: 16, anchor: 'middle' })]);
}

export interface LegendEntry {
  label: string;
  symbol(x: number, y: number): string;
}

export function lineEntry(label: string, stroke: string): LegendEntry {
  return {
    label,
    symbol: (x, y) => element('line', { x1: x - 9, x2: x + 9, y1: y, y2: y, stroke, 'stroke-width': 3 }),
  };
}

/** One row. Where the labels do not fit, the longest are cut first. */
export function legend(entries: LegendEntry[]): string {
  const indent = 26;
  const gap = 20;
  const widths = entries.map(({ label }) => textWidth(label, LABEL_SIZE));
  const room = WIDTH - 2 * MARGIN - entries.length * (indent + gap);
  let maxWidth = room;
  while (maxWidth > 30 && widths.reduce((sum, width) => sum + Math.min(width, maxWidth), 0) > room) maxWidth -= 5;
  let x = MARGIN;
  const parts = entries.map(({ label, symbol }, index) => {
    const part = symbol(x + 9, LEGEND_Y) + text(x + indent, LEGEND_Y, label, { color: COLORS.ink, maxWidth });
    x += indent + Math.min(widths[index] ?? 0, maxWidth) + gap;
    return part;
  });
  return parts.join('');
}
