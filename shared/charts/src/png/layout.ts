import { COLORS } from '../palette.ts';
import { element, LABEL_SIZE, text, textWidth } from './svg.ts';

export const WIDTH = 1200;
export const MARGIN = 28;
/** The room above a plot for its title and legend. */
export const CAPTION_HEIGHT = 38;

/** A part of the picture, drawn from a top of zero. */
export interface Section {
  height: number;
  parts: string[];
}

export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export function stack(sections: Section[]): Section {
  let height = 0;
  const parts = sections.map((section) => {
    const group = element('g', { transform: `translate(0 ${height})` }, section.parts.join(''));
    height += Math.round(section.height);
    return group;
  });
  return { height, parts };
}

export interface LegendEntry {
  label: string;
  symbol?(x: number, y: number): string;
}

export function lineEntry(label: string, stroke: string): LegendEntry {
  return {
    label,
    symbol: (x, y) => element('line', { x1: x - 7, x2: x + 7, y1: y, y2: y, stroke, 'stroke-width': 3 }),
  };
}

/** A plot's title and legend, in one row from `top`. Where they do not fit, the longest are cut first. */
export function caption(top: number, title: string, legend: LegendEntry[] = []): string {
  const y = top + 22;
  const indent = 21;
  const gap = 16;
  const entries: LegendEntry[] = [{ label: title }, ...legend];
  const widths = entries.map(({ label }) => textWidth(label, LABEL_SIZE));
  const room = WIDTH - 2 * MARGIN - entries.reduce((sum, { symbol }) => sum + (symbol ? indent : 0) + gap, 0);
  let maxWidth = room;
  while (maxWidth > 30 && widths.reduce((sum, width) => sum + Math.min(width, maxWidth), 0) > room) maxWidth -= 5;
  let x = MARGIN;
  const parts = entries.map(({ label, symbol }, at) => {
    const mark = symbol?.(x + 7, y) ?? '';
    const start = x + (symbol ? indent : 0);
    x = start + Math.min(widths[at] ?? 0, maxWidth) + gap;
    return mark + text(start, y, label, { color: at === 0 ? COLORS.ink : COLORS.muted, maxWidth });
  });
  return parts.join('');
}

export function emptySection(title = ''): Section {
  return {
    height: 120,
    parts: [caption(0, title), text(WIDTH / 2, 70, 'No data to draw', { size: 16, anchor: 'middle' })],
  };
}
