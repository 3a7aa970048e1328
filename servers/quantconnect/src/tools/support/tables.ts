import { isoTime } from '@marketglass/core/time';
import { type PageRequest, type Position, pageByOffset, pageByPosition } from '@marketglass/toolkit/paging';
import { clip, fitTable, type Row, type Table } from '@marketglass/toolkit/table';
import { allCaveats, type Caveats, noting, WHOLE } from '@marketglass/venue-quantconnect/lean/backtest';
import type { TextMap } from '@marketglass/venue-quantconnect/lean/summary';
import { z } from 'zod';

export const text = z.string().nullable();
export const amount = z.number().nullable();
export const textMapSchema = z.record(z.string(), z.string());

export const closing = (asOf: number, ...caveats: (Caveats | false | undefined)[]) => ({
  ...allCaveats(...caveats),
  as_of: isoTime(asOf),
});

/** The place of a row that lacks what its list is sorted by. */
export const UNRANKED = Number.MAX_SAFE_INTEGER;

/** Newest first, by a position that a new or deleted row does not shift. */
export const newestFirst = (created: string | null, id: string): Position => [
  created ? -Date.parse(created) : UNRANKED,
  id,
];

interface Rows<Item> {
  items: readonly Item[];
  toRow(item: Item): Row;
  /** Without it, the rows keep their order. */
  positionOf?(item: Item): Position;
  asOf: number;
  caveats?: Caveats | false;
}

/** One page of a list that is at hand whole, with its table under `key`. */
export function tablePage<Key extends string, Item>(key: Key, request: PageRequest, rows: Rows<Item>) {
  const { items, toRow, positionOf, asOf, caveats } = rows;
  const unranked = items.filter((item) => positionOf?.(item)[0] === UNRANKED).length;
  const orderNote = unranked > 0 && noting(`${unranked} rows lack what the list is sorted by, and stand last.`);
  const { table, ...page } = positionOf
    ? pageByPosition(items, request, { toRow, positionOf })
    : pageByOffset(items, request, { toRow });
  return {
    ...({ [key]: table } as Record<Key, Table>),
    ...page,
    ...closing(asOf, caveats, orderNote),
  };
}

/** For an answer made of several tables, none of which is paged. Each one that is cut says so. */
export function cutTables(maxCharacters: number) {
  const notes: Caveats[] = [];
  const table = (name: string, rows: readonly Row[], most = 400): Table => {
    const fitted = fitTable(rows.slice(0, most), maxCharacters);
    notes.push(
      fitted.rows.length < rows.length ? noting(`${name} shows ${fitted.rows.length} of ${rows.length} rows.`) : WHOLE,
    );
    return fitted;
  };
  return { table, caveats: () => allCaveats(...notes) };
}

const MAX_ENTRIES = 60;

/** Parameters and statistics are named by users, so they can be many or long. */
export function shownMap(map: TextMap): TextMap {
  const entries = Object.entries(map).map(([name, value]) => [clip(name, 50), clip(value, 80)]);
  const more = entries.length - MAX_ENTRIES;
  return Object.fromEntries([...entries.slice(0, MAX_ENTRIES), ...(more > 0 ? [['…', `${more} more`]] : [])]);
}

export const shownText = (text: string | null, length?: number) => text && clip(text, length);

export const chartNamesNote = (names: string[]) => names.length === 0 && noting('The source names no charts.');

export function parametersCell(parameters: TextMap | null): string | null {
  if (!parameters) return null;
  return Object.entries(shownMap(parameters))
    .map(([name, value]) => `${name}=${value}`)
    .join(', ');
}

export const staleness = (minutes: number) => noting(`QuantConnect's live data can be about ${minutes} minutes old.`);
