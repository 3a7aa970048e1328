import { isoTime } from '@marketglass/core/time';
import { type PageRequest, type Position, pageByOffset, pageByPosition } from '@marketglass/toolkit/paging';
import { clip, fitTable, type Row, type Table, toTable } from '@marketglass/toolkit/table';
import { COMPLETE, type Completeness, mergeWarnings, notice } from '@marketglass/venue-quantconnect';
import type { TextMap } from '@marketglass/venue-quantconnect/lean';
import { z } from 'zod';

export const text = z.string().nullable();
export const amount = z.number().nullable();
export const textMapSchema = z.record(z.string(), z.string());

/** The fields that end every result: `complete`, `warnings` and `as_of`. */
export const resultFooter = (asOf: number, ...completeness: (Completeness | false | undefined)[]) => ({
  ...mergeWarnings(...completeness),
  as_of: isoTime(asOf),
});

/** The place of a row that lacks what its list is sorted by. */
export const UNRANKED = Number.MAX_SAFE_INTEGER;

/** Sorts the newest first, by a position that a new or deleted row does not shift. */
export const newestFirst = (created: string | null, id: string): Position => [
  created ? -Date.parse(created) : UNRANKED,
  id,
];

interface Rows<Item> {
  items: readonly Item[];
  toRow(item: Item): Row;
  /** Sorts the rows. Without it, they keep their order. */
  positionOf?(item: Item): Position;
  asOf: number;
  completeness?: Completeness | false;
}

/** One page of a list that is at hand whole, with its table under `key`. */
export function tablePage<Key extends string, Item>(key: Key, request: PageRequest, rows: Rows<Item>) {
  const { items, toRow, positionOf, asOf, completeness } = rows;
  const unranked = items.filter((item) => positionOf?.(item)[0] === UNRANKED).length;
  const orderNote = unranked > 0 && notice(`${unranked} rows lack what the list is sorted by, and stand last.`);
  const { table, ...page } = positionOf
    ? pageByPosition(items, request, { toRow, positionOf })
    : pageByOffset(items, request, { toRow });
  return {
    ...({ [key]: table } as Record<Key, Table>),
    ...page,
    ...resultFooter(asOf, completeness, orderNote),
  };
}

const MAX_ROWS = 400;

const cutNote = (name: string, { rows }: Table, total: number) =>
  rows.length < total ? notice(`${name} shows ${rows.length} of ${total} rows.`) : COMPLETE;

/** Cuts the unpaged tables of one answer to size, and collects a warning for each table that was cut. */
export function tableLimiter(maxCharacters: number) {
  const notes: Completeness[] = [];
  const table = (name: string, rows: readonly Row[], maxRows = MAX_ROWS): Table => {
    const fitted = fitTable(rows.slice(0, maxRows), maxCharacters);
    notes.push(cutNote(name, fitted, rows.length));
    return fitted;
  };
  return { table, completeness: () => mergeWarnings(...notes) };
}

/**
 * Cuts the tables of one answer, each given with its most rows, so that together they fit `maxCharacters`.
 * The small ones stay whole, and the large ones share what is left.
 */
export function fitTogether<Name extends string>(
  wanted: Record<Name, [rows: readonly Row[], maxRows?: number]>,
  maxCharacters: number,
) {
  const sizeOf = (table: Table) => JSON.stringify(table).length;
  const parts = Object.entries<[readonly Row[], number?]>(wanted).map(([name, [rows, maxRows = MAX_ROWS]]) => {
    const shown = rows.slice(0, maxRows);
    const table = toTable(shown);
    return { name, total: rows.length, shown, table, size: sizeOf(table) };
  });
  let room = maxCharacters;
  for (const [index, part] of parts.toSorted((a, b) => a.size - b.size).entries()) {
    const share = room / (parts.length - index);
    if (part.size > share) part.table = fitTable(part.shown, share);
    room -= sizeOf(part.table);
  }
  return {
    tables: Object.fromEntries(parts.map(({ name, table }) => [name, table])) as Record<Name, Table>,
    completeness: mergeWarnings(...parts.map(({ name, table, total }) => cutNote(name, table, total))),
  };
}

const MAX_ENTRIES = 60;

/** Parameters and statistics are named by users, so they can be many or long. */
export function shownMap(map: TextMap): TextMap {
  const entries = Object.entries(map).map(([name, value]) => [clip(name, 50), clip(value, 80)]);
  const more = entries.length - MAX_ENTRIES;
  return Object.fromEntries([...entries.slice(0, MAX_ENTRIES), ...(more > 0 ? [['…', `${more} more`]] : [])]);
}

export const shownText = (text: string | null, length?: number) => text && clip(text, length);

export const chartNamesNote = (names: string[]) => names.length === 0 && notice('The source names no charts.');

export function parametersCell(parameters: TextMap | null): string | null {
  if (!parameters) return null;
  return Object.entries(shownMap(parameters))
    .map(([name, value]) => `${name}=${value}`)
    .join(', ');
}

export const staleDataNotice = (minutes: number) =>
  notice(`QuantConnect's live data can be about ${minutes} minutes old.`);
