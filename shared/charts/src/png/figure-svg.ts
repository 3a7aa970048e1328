import { type Figure, type Stat, titleOf } from '../figure.ts';
import { statLabel } from '../model/run.ts';
import { formatStat, toneOf } from '../numbers.ts';
import { COLORS } from '../palette.ts';
import { barSection } from './bars.ts';
import { calendarSection } from './calendar.ts';
import { heatSection } from './heat-map.ts';
import { emptySection, MARGIN, type Section, stack, WIDTH } from './layout.ts';
import { element, line, text, wrapped } from './svg.ts';
import { MAX_LINE_PANELS, timeSection } from './time-panels.ts';

const MAX_STATS = 6;
const MAX_BAR_PANELS = 8;
const MAX_NOTES = 6;
const NOTE_SIZE = 12;
const TEXT_WIDTH = WIDTH - 2 * MARGIN;

function heading(figure: Figure): Section {
  const { subtitle } = figure;
  const title = text(MARGIN, 34, titleOf(figure), { size: 21, color: COLORS.ink, maxWidth: TEXT_WIDTH });
  if (!subtitle) return { height: 52, parts: [title] };
  return { height: 74, parts: [title, text(MARGIN, 61, subtitle, { size: 14, maxWidth: TEXT_WIDTH })] };
}

function statRow(stats: readonly Stat[]): Section[] {
  if (stats.length === 0) return [];
  const width = TEXT_WIDTH / MAX_STATS;
  const parts = stats.slice(0, MAX_STATS).flatMap((stat, at) => {
    const x = MARGIN + at * width;
    const figure = formatStat(stat);
    const color = COLORS[stat.isChange ? toneOf(figure) : 'ink'];
    return [
      text(x, 18, statLabel(stat), { size: 12, maxWidth: width - 8 }),
      text(x, 41, figure, { size: 19, color, maxWidth: width - 8 }),
    ];
  });
  return [{ height: 66, parts: [...parts, line(MARGIN, 64, WIDTH - MARGIN, 64, COLORS.grid)] }];
}

function footer({ notes = [], lines = [], bars = [] }: Figure): Section {
  const panelsLeft = Math.max(0, lines.length - MAX_LINE_PANELS) + Math.max(0, bars.length - MAX_BAR_PANELS);
  const shown = [
    ...notes.slice(0, MAX_NOTES).flatMap((note) => wrapped(note, NOTE_SIZE, TEXT_WIDTH)),
    ...(notes.length > MAX_NOTES ? [`Notes left out: ${notes.length - MAX_NOTES}. The result has them all.`] : []),
    ...(panelsLeft > 0 ? [`Panels left out: ${panelsLeft}.`] : []),
  ];
  const parts = shown.map((note, at) => text(MARGIN, 16 + at * 18, note, { size: NOTE_SIZE, maxWidth: TEXT_WIDTH }));
  return { height: 16 + shown.length * 18 + (shown.length > 0 ? 8 : 0), parts };
}

/** A figure as SVG. Its tables, and the list of its trades, are left to the page. */
export function figureSvg(figure: Figure): string {
  const { heatMap, bars = [], stats = [] } = figure;
  const others = [...timeSection(figure), ...calendarSection(figure), ...(heatMap ? [heatSection(heatMap)] : [])];
  const barHeight = others.length + bars.length > 1 ? 200 : 420;
  const body = [...others, ...bars.slice(0, MAX_BAR_PANELS).map((panel) => barSection(panel, barHeight))];
  const { height, parts } = stack([
    heading(figure),
    ...statRow(stats),
    ...(body.length > 0 ? body : [emptySection()]),
    footer(figure),
  ]);
  const root = { xmlns: 'http://www.w3.org/2000/svg', width: WIDTH, height, 'font-family': 'DejaVu Sans' };
  return element('svg', root, element('rect', { width: WIDTH, height, fill: COLORS.paper }) + parts.join(''));
}
