import type { Figure, MonthReturn, YearReturn } from '../src/figure.ts';
import {
  calendarOf,
  hasPartial,
  MONTH_NAMES,
  PARTIAL_NOTE,
  returnFigure,
  returnShading,
} from '../src/model/calendar.ts';
import { button, h, type Part, section } from './dom.ts';
import { shadeStyle } from './theme.ts';

const TITLE = 'Monthly returns (%)';

/** Monthly returns, a year to a row. With `show`, a click on a period zooms to it. */
export function calendarPart(figure: Figure, show?: (start: number, end: number) => void): Part {
  const { zoneMs = 0 } = figure;
  const monthShade = returnShading(figure.months);
  const yearShade = returnShading(figure.years);
  const hasYears = Boolean(figure.years?.length);

  function cell(period: MonthReturn | YearReturn | undefined, year: number, month?: number): HTMLElement {
    if (!period) return h('td');
    const style = shadeStyle((month === undefined ? yearShade : monthShade)(period.returnPct || 0));
    const start = Date.UTC(year, month ?? 0) - zoneMs;
    const end = Date.UTC(year, (month ?? 11) + 1) - zoneMs;
    const text = returnFigure(period);
    return h(
      'td',
      { style, 'data-name': MONTH_NAMES[month ?? -1] ?? 'Year' },
      show ? button(text, {}, () => show(start, end)) : text,
    );
  }

  const names = hasYears ? [...MONTH_NAMES, 'Year'] : MONTH_NAMES;
  const head = h('tr', {}, h('td'), ...names.map((name) => h('th', { scope: 'col' }, name)));
  const rows = calendarOf(figure).map(({ year, months, total }) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, String(year)),
      ...months.map((period, month) => cell(period, year, month)),
      hasYears && cell(total, year),
    ),
  );
  const table = h('table', { class: 'calendar', 'aria-label': TITLE }, h('thead', {}, head), h('tbody', {}, ...rows));
  return { element: section(TITLE, hasPartial(figure) && PARTIAL_NOTE, h('div', { class: 'wide' }, table)) };
}
