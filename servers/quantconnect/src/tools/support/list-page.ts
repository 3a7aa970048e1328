import { isoTime } from '@marketglass/core/time';
import { PAGE_CHARACTERS, pageOutput, readCursor, writeCursor } from '@marketglass/toolkit/paging';
import { fitTable, type Row } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { missingRows, scan } from '../../adapter/scan.ts';
import type { RowList } from '../../adapter/windows.ts';
import { allCaveats, type Caveats, lacking, noting } from '../../lean/backtest.ts';
import { type Context, reporterOf } from './context.ts';

/** No page has room for more rows, so no more are fetched. */
const MOST_ROWS = 400;

/** The total is null where counting would mean reading the whole of a long list. */
export const listPageOutput = { ...pageOutput, total: z.number().nullable() };

/** The next row, and how many rows matched before it. These lists only grow at their end, so no row is skipped. */
const placeSchema = z.tuple([z.int().min(0), z.int().min(0).nullable()]);

export interface ListRequest {
  limit: number;
  cursor?: string | undefined;
  start?: number | undefined;
  tail?: boolean | undefined;
}

export interface ListLayout<Item> {
  matches?: ((item: Item) => boolean) | undefined;
  toRows(found: { row: Item; index: number }[]): { rows: Row[]; caveats?: Caveats };
  caveats?: Caveats;
}

async function firstRow<Item>(
  list: RowList<Item>,
  { start = 0, tail }: ListRequest,
  size: number,
  isFiltered: boolean,
) {
  if (!tail || isFiltered) return start;
  return Math.max(start, ((await list.block(0)).total ?? 0) - size);
}

/** One page of a list that the venue serves in blocks. */
export async function listPage<Item>(
  list: RowList<Item>,
  request: ListRequest,
  layout: ListLayout<Item>,
  context: Context,
) {
  const { matches } = layout;
  const size = Math.min(request.limit, MOST_ROWS);
  const place = readCursor(request.cursor, placeSchema);
  const from = place?.[0] ?? (await firstRow(list, request, size, !!matches));
  const wantsTail = request.tail && !place;
  const { timing } = context.runtime;
  const read = await scan(list, {
    from,
    wanted: wantsTail ? Infinity : size,
    matches,
    timing,
    report: reporterOf(context),
  });
  const skipped = wantsTail ? Math.max(0, read.found.length - size) : 0;
  const shown = layout.toRows(read.found.slice(skipped, skipped + size));
  const table = fitTable(shown.rows, PAGE_CHARACTERS);

  const used = skipped + table.rows.length;
  const matchedBefore = place ? place[1] : from === 0 ? 0 : null;
  const next = read.found[used]?.index ?? read.next;
  const matched = matchedBefore !== null && read.next === null ? matchedBefore + read.found.length : null;
  const total = matches ? matched : read.total;
  const { interruption } = read;
  const caveats = allCaveats(
    layout.caveats,
    shown.caveats,
    missingRows(list, read),
    interruption &&
      lacking(`Reading stopped early (${interruption.code}): ${interruption.message} next_cursor goes on from there.`),
    total === null && noting(`total is null because not all the ${list.noun} were read for this page.`),
  );
  const next_cursor =
    next === null ? undefined : writeCursor([next, matchedBefore === null ? null : matchedBefore + used]);
  return { table, total, ...caveats, as_of: isoTime(read.asOf), next_cursor };
}
