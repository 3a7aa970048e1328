import type { Cell } from '../src/figure.ts';
import { toneOf } from '../src/numbers.ts';
import { button, h } from './dom.ts';

export interface Column {
  name: string;
  /** What to sort by. Null always comes last. */
  valueOf(row: number): Cell;
  textOf(row: number): string;
  kind: 'number' | 'change' | 'word' | 'prose';
}

/** Rows are added as the reader scrolls to them, since a table may have thousands. */
const ROWS_AT_A_TIME = 40;
const SCROLL_MARGIN = 300;

const collator = new Intl.Collator('en', { numeric: true });

function sortedRows(order: number[], { valueOf: cellOf }: Column, direction: number): number[] {
  return order.toSorted((rowA, rowB) => {
    const a = cellOf(rowA);
    const b = cellOf(rowB);
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const areNumbers = typeof a === 'number' && typeof b === 'number';
    return direction * (areNumbers ? a - b : collator.compare(String(a), String(b)));
  });
}

function cellElement({ textOf, kind }: Column, row: number): HTMLElement {
  const text = textOf(row);
  return h('td', { class: kind === 'change' ? `number ${toneOf(text)}` : kind }, text);
}

/** One row at a time can take the focus, and the arrows move it. */
function onRowChoice(body: HTMLElement, choose: (line: HTMLElement) => void): void {
  const focus = (line: HTMLElement) => {
    body.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
    line.tabIndex = 0;
    line.focus();
  };
  const lineOf = ({ target }: Event) => (target instanceof Element ? target.closest('tr') : null);
  body.addEventListener('click', (event) => {
    const line = lineOf(event);
    if (!line) return;
    focus(line);
    choose(line);
  });
  body.addEventListener('keydown', (event) => {
    const line = lineOf(event);
    if (!line || !['ArrowDown', 'ArrowUp', 'Enter', ' '].includes(event.key)) return;
    event.preventDefault();
    if (!event.key.startsWith('Arrow')) return choose(line);
    const next = event.key === 'ArrowDown' ? line.nextElementSibling : line.previousElementSibling;
    if (next instanceof HTMLElement) focus(next);
  });
}

/** A click on a heading sorts by it. With `onChoose`, a row can be chosen by a click or by Enter. */
export function sortableTable(title: string, columns: Column[], rowCount: number, onChoose?: (row: number) => void) {
  const given = Array.from({ length: rowCount }, (_, row) => row);
  const body = h('tbody');
  let order = given;
  let chosen: number | undefined;

  function addRows(): void {
    const lines = order.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME).map((row) => {
      const choice = onChoose && {
        tabindex: row === order[0] ? 0 : -1,
        'aria-current': row === chosen,
        'data-row': row,
      };
      return h('tr', choice, ...columns.map((column) => cellElement(column, row)));
    });
    body.append(...lines);
  }

  function sortBy(column: Column, heading: HTMLElement): void {
    const isAscending = heading.getAttribute('aria-sort') !== 'ascending';
    for (const other of headings) other.removeAttribute('aria-sort');
    heading.setAttribute('aria-sort', isAscending ? 'ascending' : 'descending');
    order = sortedRows(given, column, isAscending ? 1 : -1);
    body.replaceChildren();
    box.scrollTop = 0;
    addRows();
  }

  const headings = columns.map((column) => {
    const heading = h('th', { scope: 'col', class: ['number', 'change'].includes(column.kind) ? 'number' : undefined });
    heading.append(button(column.name, {}, () => sortBy(column, heading)));
    return heading;
  });
  const head = h('thead', {}, h('tr', {}, ...headings));
  const box = h('div', { class: 'scroller' }, h('table', { class: 'list', 'aria-label': title }, head, body));
  box.addEventListener('scroll', () => {
    if (box.scrollTop + box.clientHeight + SCROLL_MARGIN > box.scrollHeight) addRows();
  });
  if (onChoose) {
    onRowChoice(body, (line) => {
      body.querySelector('[aria-current="true"]')?.setAttribute('aria-current', 'false');
      line.setAttribute('aria-current', 'true');
      chosen = Number(line.dataset.row);
      onChoose(chosen);
    });
  }
  addRows();
  return box;
}
