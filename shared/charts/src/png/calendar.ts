import type { Figure } from '../figure.ts';
import { calendarOf, hasPartial, MONTH_NAMES, PARTIAL_NOTE, returnFigure, returnShading } from '../model/calendar.ts';
import { COLORS } from '../palette.ts';
import { fillOf } from './heat-map.ts';
import { CAPTION_HEIGHT, caption, MARGIN, type Section, WIDTH } from './layout.ts';
import { element, text } from './svg.ts';

const MAX_YEARS = 30;
const ROW_HEIGHT = 26;
const LEFT = MARGIN + 48;
/** Sets the years apart from the months. */
const TOTAL_GAP = 10;

/** Monthly returns, a year to a row. */
export function calendarSection(figure: Figure): Section[] {
  const all = calendarOf(figure);
  if (all.length === 0) return [];
  const rows = all.slice(-MAX_YEARS);
  const names = figure.years?.length ? [...MONTH_NAMES, 'Year'] : MONTH_NAMES;
  const width = Math.floor((WIDTH - MARGIN - LEFT - TOTAL_GAP) / names.length);
  const isTotal = (column: number) => column === MONTH_NAMES.length;
  const xAt = (column: number) => LEFT + column * width + (isTotal(column) ? TOTAL_GAP : 0);
  const monthShade = returnShading(figure.months);
  const yearShade = returnShading(figure.years);
  const top = CAPTION_HEIGHT + 20;
  const cells = rows.flatMap(({ year, months, total }, row) => {
    const y = top + row * ROW_HEIGHT;
    const middle = y + ROW_HEIGHT / 2 - 1;
    const periods = [...months, total].map((period, column) => {
      if (!period) return '';
      const shade = (isTotal(column) ? yearShade : monthShade)(period.returnPct || 0);
      const box = { x: xAt(column), y, width: width - 2, height: ROW_HEIGHT - 2, rx: 3 };
      const style = { size: 12, color: COLORS.ink, anchor: 'middle' } as const;
      return (
        element('rect', { ...box, ...fillOf(shade) }) + text(box.x + box.width / 2, middle, returnFigure(period), style)
      );
    });
    return [text(MARGIN, middle, String(year)), ...periods];
  });
  const remarks = [
    ...(hasPartial(figure) ? [PARTIAL_NOTE] : []),
    ...(rows.length < all.length ? [`The last ${MAX_YEARS} of ${all.length} years`] : []),
  ].map((label) => ({ label }));
  const heads = names.map((name, column) =>
    text(xAt(column) + width / 2, top - 12, name, { size: 12, anchor: 'middle' }),
  );
  return [
    {
      height: top + rows.length * ROW_HEIGHT + 4,
      parts: [caption(0, 'Monthly returns (%)', remarks), ...heads, ...cells],
    },
  ];
}
