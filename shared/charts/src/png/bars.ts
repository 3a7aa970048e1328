import type { Bar, BarPanel } from '../figure.ts';
import { barColor, barFigure, barRange, largestOfEach } from '../model/bars.ts';
import { evenBars } from '../model/calendar.ts';
import { withUnit } from '../model/run.ts';
import { type Extent, formatCount, formatNumber, tickUnit } from '../numbers.ts';
import { COLORS } from '../palette.ts';
import { CAPTION_HEIGHT, caption, emptySection, MARGIN, type Section, WIDTH } from './layout.ts';
import { element, LABEL_SIZE, line, text, textWidth } from './svg.ts';
import { drawValueAxis, plotLeft, valueAxis } from './value-axis.ts';

const MAX_COLUMNS = 500;
const MAX_COLUMN_WIDTH = 90;
const MAX_ROWS = 15;
const ROW_HEIGHT = 26;
const MAX_LABEL_WIDTH = 150;
const MAX_NAME_WIDTH = 280;
const VALUE_SIZE = 12;

const widest = (labels: string[]) => Math.max(...labels.map((label) => textWidth(label, LABEL_SIZE)));
const hasValue = (value: number | null): value is number => Number.isFinite(value);

function columns(panel: BarPanel, all: readonly Bar[], range: Extent, plotHeight: number): Section {
  const group = Math.ceil(all.length / MAX_COLUMNS);
  const bars = largestOfEach(all, group);
  const unit = tickUnit(panel.unit);
  const top = CAPTION_HEIGHT + 8;
  const bottom = top + plotHeight;
  const axis = valueAxis(range, top, bottom, { unit });
  const box = { left: plotLeft(axis), right: WIDTH - MARGIN, top, bottom };
  const slot = (box.right - box.left) / bars.length;
  const width = Math.min(MAX_COLUMN_WIDTH, slot * 0.74);
  const labelWidth = Math.min(MAX_LABEL_WIDTH, widest(bars.map(({ label }) => label)));
  const labelEvery = Math.ceil((labelWidth + 10) / slot);
  const figures = bars.map(({ value }) => (hasValue(value) ? formatNumber(value, unit) : ''));
  const figuresFit = figures.every((figure) => textWidth(figure, VALUE_SIZE) + 4 <= slot);
  const parts = bars.flatMap(({ label, value }, at) => {
    const x = box.left + (at + 0.5) * slot;
    const hasLabel = at % labelEvery === 0 && x + labelWidth / 2 < WIDTH;
    const name = hasLabel ? text(x, bottom + 22, label, { anchor: 'middle', maxWidth: MAX_LABEL_WIDTH }) : '';
    if (!hasValue(value)) return name;
    const end = axis.y(value);
    const height = Math.max(1, Math.abs(end - axis.y(0)));
    const fill = COLORS[barColor(panel, value)];
    const style = { size: VALUE_SIZE, color: COLORS.ink, anchor: 'middle' } as const;
    return [
      name,
      element('rect', { x: x - width / 2, y: Math.min(axis.y(0), end), width, height, fill }),
      figuresFit ? text(x, end + (value < 0 ? 9 : -9), figures[at] ?? '', style) : '',
    ];
  });
  const remarks = group > 1 ? [{ label: `The largest of every ${group} values` }] : [];
  return {
    height: bottom + 36,
    parts: [caption(0, withUnit(panel.title, panel.unit), remarks), drawValueAxis(axis, box), ...parts],
  };
}

function rows(panel: BarPanel, all: readonly Bar[], [low, high]: Extent): Section {
  const bars = all.slice(0, MAX_ROWS);
  const figures = bars.map(({ value }) => barFigure(panel, value));
  const nameWidth = Math.min(MAX_NAME_WIDTH, Math.max(100, widest(bars.map(({ label }) => label))));
  const figureEnd = MARGIN + nameWidth + 20 + Math.max(100, widest(figures));
  const left = figureEnd + 20;
  const x = (value: number) => left + (WIDTH - MARGIN - left) * ((value / 2 - low / 2) / (high / 2 - low / 2) || 0);
  const bottom = CAPTION_HEIGHT + bars.length * ROW_HEIGHT;
  const parts = bars.flatMap(({ label, value }, at) => {
    const y = CAPTION_HEIGHT + (at + 0.5) * ROW_HEIGHT;
    const labels = [
      text(MARGIN, y, label, { maxWidth: nameWidth }),
      text(figureEnd, y, figures[at] ?? '', { color: COLORS.ink, anchor: 'end' }),
    ];
    if (!hasValue(value)) return labels;
    const width = Math.max(1, Math.abs(x(value) - x(0)));
    const fill = COLORS[barColor(panel, value)];
    return [...labels, element('rect', { x: Math.min(x(0), x(value)), y: y - 8, width, height: 16, rx: 2, fill })];
  });
  const remarks = bars.length < all.length ? [{ label: `The first ${MAX_ROWS} of ${formatCount(all.length)}` }] : [];
  const zero = line(x(0), CAPTION_HEIGHT, x(0), bottom, COLORS.axis);
  return { height: bottom + 8, parts: [caption(0, withUnit(panel.title, panel.unit), remarks), zero, ...parts] };
}

export function barSection(panel: BarPanel, plotHeight: number): Section {
  const bars = evenBars(panel);
  const range = barRange(bars);
  if (!range) return emptySection(withUnit(panel.title, panel.unit));
  return panel.by === 'name' ? rows(panel, bars, range) : columns(panel, bars, range, plotHeight);
}
