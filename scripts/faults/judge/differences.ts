import type { Cell } from '@marketglass/toolkit/table';
import type { Answer, Row, Truth } from './answer.ts';

/** One way in which an answer departs from the truth. */
export interface Difference {
  kind: 'missing row' | 'invented row' | 'misplaced row' | 'blank' | 'changed';
  /** Empty for a field that is in no table. */
  table: string;
  /** The true row, or the invented one. */
  row: Row;
  column?: string;
  value?: Cell | undefined;
}

/** What tells one row from another. A row in which one of these differs is another row. */
export const IDENTITY = ['account', 'exchange', 'id', 'symbol', 'market', 'wallet', 'asset', 'time', 'line', 'text'];
/** These differ between two healthy calls. */
const NEW_EACH_TIME = /^(run|job)_id$/;

/** Words by which a result says that it does not know. */
const isBlank = (value: Cell | undefined) => value === undefined || /^(stop_|trigger_)?unknown/.test(String(value));

function cellDifferences(table: string, given: Row, row: Row): Difference[] {
  return Object.keys({ ...row, ...given })
    .filter((column) => given[column] !== row[column])
    .map((column) => ({
      kind: isBlank(given[column]) ? 'blank' : 'changed',
      table,
      row,
      column,
      value: given[column],
    }));
}

/** The true row that `given` stands for: the nearest that it does not contradict and shares most of its cells with. */
function nearest(given: Row, candidates: Iterable<Row>): Row | undefined {
  const columns = Object.keys(given);
  const identity = IDENTITY.filter((column) => column in given);
  let best: Row | undefined;
  let mostShared = 0;
  for (const row of candidates) {
    if (identity.some((column) => column in row && row[column] !== given[column])) continue;
    const shared = columns.filter((column) => row[column] === given[column]).length;
    if (shared > mostShared) [best, mostShared] = [row, shared];
  }
  return best;
}

const isSame = (a: Row, b: Row | undefined) => b !== undefined && cellDifferences('', a, b).length === 0;
const textOf = (row: Row) => JSON.stringify(row, Object.keys(row).sort());
const texts = new WeakMap<Row, string>();

function pairRows(given: Row[], truth: Row[]): (Row | undefined)[] {
  const byText = new Map<string, Row[]>();
  for (const row of truth) {
    const text = texts.get(row) ?? textOf(row);
    texts.set(row, text);
    byText.set(text, [...(byText.get(text) ?? []), row]);
  }
  const exact = given.map((row) => byText.get(textOf(row))?.shift());
  const free = new Set(truth);
  for (const row of exact) if (row) free.delete(row);
  return given.map((row, index) => {
    const pair = exact[index] ?? nearest(row, free);
    if (pair) free.delete(pair);
    return pair;
  });
}

function tableDifferences(table: string, answer: Answer, truth: Truth): Difference[] {
  const given = answer.tables.get(table) ?? [];
  const firstPage = truth.tables.get(table) ?? [];
  if (given.length === firstPage.length && given.every((row, index) => isSame(row, firstPage[index]))) return [];
  const all = truth.allRows.get(table) ?? [];
  const pairs = pairRows(given, all);
  const found = given.flatMap((cells, index): Difference[] => {
    const row = pairs[index];
    return row ? cellDifferences(table, cells, row) : [{ kind: 'invented row', table, row: cells }];
  });
  // A row with a blank or another figure may rightly be sorted elsewhere.
  const altered = new Set(found.map(({ row }) => row));
  const places = pairs.flatMap((row) => (row && !altered.has(row) ? all.indexOf(row) : []));
  const misplaced = all[places.find((place, index) => place < (places[index - 1] ?? 0)) ?? -1];
  // Only lists of events promise an order.
  if (misplaced && ['id', 'time', 'line'].some((column) => column in misplaced))
    found.push({ kind: 'misplaced row', table, row: misplaced });
  // Rows after the last one shown are not missing if there is a next page, or the table is a full excerpt.
  const hasMore = truth.cursor === undefined ? given.length >= firstPage.length : answer.cursor !== undefined;
  const isPaged = hasMore && all.length > firstPage.length;
  const due = isPaged ? all.slice(0, Math.max(0, ...places)) : all;
  const shown = new Set(pairs);
  return [
    ...found,
    ...due.flatMap((row): Difference[] => (shown.has(row) ? [] : [{ kind: 'missing row', table, row }])),
  ];
}

export function differencesOf(answer: Answer, truth: Truth): Difference[] {
  const tables = new Set([...truth.tables.keys(), ...answer.tables.keys()]);
  const fields = cellDifferences('', Object.fromEntries(answer.fields), Object.fromEntries(truth.fields));
  return [
    ...[...tables].flatMap((table) => tableDifferences(table, answer, truth)),
    ...fields.filter(({ column = '' }) => !NEW_EACH_TIME.test(column) && column !== truth.ignored),
  ];
}

export function describe({ kind, table, row, column, value }: Difference): string {
  const place = table ? ` in ${table} ${JSON.stringify(row).slice(0, 170)}` : '';
  return column === undefined ? `${kind}${place}` : `${column} is ${value ?? null}, not ${row[column] ?? null}${place}`;
}
