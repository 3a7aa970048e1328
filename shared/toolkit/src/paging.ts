import { z } from 'zod';
import { badCursor } from './cursor.ts';
import { fitTable, type Row, type Table } from './table.ts';

/** Leaves room in a result for what stands beside its table. */
export const PAGE_CHARACTERS = 34_000;

export const pageInput = {
  limit: z.int().min(1).max(5000).default(100),
  cursor: z.string().optional().describe('next_cursor of the last page'),
};

/** For a server with many lists, whose instructions explain the cursor once instead. */
export const barePageInput = { ...pageInput, cursor: z.string().optional() };

/** The keys that say how far an answer can be trusted. */
export const trustOutput = { complete: z.boolean(), warnings: z.array(z.string()), as_of: z.string() };

/** The keys that come with a paged table. */
export const pageOutput = { total: z.number(), ...trustOutput, next_cursor: z.string().optional() };

export interface PageRequest {
  limit: number;
  cursor?: string | undefined;
}

export interface Page {
  table: Table;
  total: number;
  next_cursor: string | undefined;
}

/** Encodes a place in a list as `next_cursor`. `guardTool` then ties it to the call's other arguments. */
export function writeCursor(place: unknown): string {
  return JSON.stringify(place);
}

export function readCursor<Place>(cursor: string | undefined, schema: z.ZodType<Place>): Place | undefined {
  if (cursor === undefined) return undefined;
  try {
    return schema.parse(JSON.parse(cursor));
  } catch {
    throw badCursor();
  }
}

interface Layout<Item> {
  toRow(item: Item): Row;
  maxCharacters?: number;
}

function pageFrom<Item>(items: readonly Item[], start: number, limit: number, layout: Layout<Item>) {
  const rows = items.slice(start, start + limit).map((item) => layout.toRow(item));
  const table = fitTable(rows, layout.maxCharacters ?? PAGE_CHARACTERS);
  const end = start + table.rows.length;
  return { table, end, hasMore: end < items.length };
}

const offsetSchema = z.int().min(0);

/** For a list that cannot change between pages, or only grows at its end. */
export function pageByOffset<Item>(items: readonly Item[], request: PageRequest, layout: Layout<Item>): Page {
  const start = readCursor(request.cursor, offsetSchema) ?? 0;
  const { table, end, hasMore } = pageFrom(items, start, request.limit, layout);
  return { table, total: items.length, next_cursor: hasMore ? writeCursor(end) : undefined };
}

const positionSchema = z.tuple([z.number(), z.string()]);

/** An item's sort key, which must be unique and never change: its time and its id. Negate the time for newest first. */
export type Position = z.infer<typeof positionSchema>;

export function comparePositions([timeA, idA]: Position, [timeB, idB]: Position): number {
  return timeA - timeB || Number(idA > idB) - Number(idA < idB);
}

/** For live data. It sorts by position and resumes after the last one shown, so a change between pages skips no row. */
export function pageByPosition<Item>(
  items: readonly Item[],
  request: PageRequest,
  layout: Layout<Item> & { positionOf(item: Item): Position },
): Page {
  const after = readCursor(request.cursor, positionSchema);
  const remaining = items
    .filter((item) => !after || comparePositions(layout.positionOf(item), after) > 0)
    .sort((a, b) => comparePositions(layout.positionOf(a), layout.positionOf(b)));
  const { table, end, hasMore } = pageFrom(remaining, 0, request.limit, layout);
  const last = hasMore ? remaining[end - 1] : undefined;
  return { table, total: items.length, next_cursor: last && writeCursor(layout.positionOf(last)) };
}
