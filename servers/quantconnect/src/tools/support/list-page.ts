import type { Timing } from '@marketglass/core/runtime';
import { isoTime } from '@marketglass/core/time';
import { MAX_BLOCKS_TO_COUNT, memoizeBlocks, type RowList, scan } from '@marketglass/markets/paging/by-offset';
import { PAGE_CHARACTERS, pageOutput, readCursor, writeCursor } from '@marketglass/toolkit/paging';
import { fitTable, type Row } from '@marketglass/toolkit/table';
import { type Completeness, incomplete, mergeWarnings, missingRows, notice } from '@marketglass/venue-quantconnect';
import { z } from 'zod';
import { type Context, reporterOf } from './context.ts';

/** No page has room for more rows, so no more are fetched. */
const MAX_ROWS = 400;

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

interface ListLayout<Item> {
  matches?: ((item: Item) => boolean) | undefined;
  toRows(found: { row: Item; index: number }[]): { rows: Row[]; completeness?: Completeness };
  completeness?: Completeness;
}

/** Searching backwards may take this much of the call's time. */
const SHARE_OF_CALL = 0.5;

/** The row from which a list's last `size` matches can be read, and whether time ran out before they were found. */
async function tailStart<Item>(
  list: RowList<Item>,
  { start, size, matches }: { start: number; size: number; matches: ListLayout<Item>['matches'] },
  timing: Timing,
): Promise<{ from: number; isCutShort?: boolean }> {
  const deadline = performance.now() + timing.callMs * SHARE_OF_CALL;
  const total = (await list.block(0)).total ?? 0;
  if (!matches) return { from: Math.max(start, total - size) };
  // A short list is read whole, which also counts its matches.
  if (total - start <= MAX_BLOCKS_TO_COUNT * list.width) return { from: start };
  let found = 0;
  for (let from = total - 1 - ((total - 1) % list.width); from > start; from -= list.width) {
    found += (await list.block(from)).rows.filter(matches).length;
    if (found >= size) return { from };
    if (performance.now() > deadline) return { from, isCutShort: true };
  }
  return { from: start };
}

/** One page of a list that the venue serves in blocks. */
export async function listPage<Item>(
  source: RowList<Item>,
  request: ListRequest,
  layout: ListLayout<Item>,
  context: Context,
) {
  const { matches } = layout;
  const size = Math.min(request.limit, MAX_ROWS);
  const place = readCursor(request.cursor, placeSchema);
  const wantsTail = request.tail && !place;
  const list = wantsTail ? memoizeBlocks(source) : source;
  const { timing } = context.runtime;
  const start = place?.[0] ?? request.start ?? 0;
  const { from, isCutShort } = wantsTail ? await tailStart(list, { start, size, matches }, timing) : { from: start };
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
  const completeness = mergeWarnings(
    layout.completeness,
    shown.completeness,
    missingRows(list, read),
    interruption &&
      incomplete(
        `Reading stopped early (${interruption.code}): ${interruption.message} next_cursor goes on from there.`,
      ),
    isCutShort &&
      incomplete(`Time ran out, so the first ${from} ${list.noun} were not searched. Leave out tail to reach them.`),
    total === null && notice(`total is null because not all the ${list.noun} were read for this page.`),
  );
  const next_cursor =
    next === null ? undefined : writeCursor([next, matchedBefore === null ? null : matchedBefore + used]);
  return { table, total, ...completeness, as_of: isoTime(read.asOf), next_cursor };
}
