// Pages a list that a venue serves by row number. The list is read in blocks that start at fixed rows, so that
// different questions ask for the same blocks and can share them through a cache.
import { hash } from 'node:crypto';
import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import type { Timing } from '@marketglass/core/runtime';
import { badReply } from '@marketglass/gate/reply';

/** A scan that has the rows it wants reads at most this many more blocks, to learn the total. */
export const MAX_BLOCKS_TO_COUNT = 20;

/** No block is begun after this much of the call's time, so that what was read can still be returned. */
const SHARE_OF_CALL = 0.7;

/** Tells the caller what a long call is doing. */
export type ReportProgress = (message: string) => void;

/** The rows from one multiple of the list's width to the next. Blocks are stored in caches, so keep this shape. */
export interface Block<Row> {
  rows: Row[];
  /** How many rows the whole list should have, or null if nothing says. */
  total: number | null;
  isLast: boolean;
  /** Whether the venue sent no rows, and nothing confirms that there are none. */
  isDoubtful?: boolean;
  asOf: number;
}

/** A list whose rows are fetched only when they are asked for. */
export interface RowList<Row> {
  /** What the rows are called in a message, in the plural: "orders". */
  noun: string;
  /** The number of rows in a full block. */
  width: number;
  block(start: number): Promise<Block<Row>>;
  /** Identifies a row, so that one which the venue sends twice is dropped. */
  idOf?(row: Row): string | number | null;
}

/** One reply of a route that is paged by offset. */
export interface OffsetPage<Row> {
  rows: Row[];
  /** The number of rows that the reply states, which may be that of the whole list or of this page. */
  count: number | null;
  asOf: number;
}

export interface OffsetSource<Row> extends Omit<RowList<Row>, 'block'> {
  /** The venue's name and the route's path, for messages. */
  venue: string;
  path: string;
  /** Asks for the rows from `from` up to, but not including, `to`. The venue may send fewer or more. */
  readPage(from: number, to: number): Promise<OffsetPage<Row>>;
  /** The number of rows according to another source. */
  expected?: number | null;
  /** Set where an empty list may only mean that the venue is not ready, unless `expected` confirms it. */
  doubtsEmpty?: boolean;
  /** Whether a row must stand before row `start`, which shows that the venue repeated an earlier page. */
  isBefore?(row: Row, start: number): boolean;
  /** Gives the block from a cache, or else calls `load`. */
  cached?(start: number, load: () => Promise<Block<Row>>): Promise<Block<Row>>;
}

/**
 * Venues differ on whether a page includes its end, and on whether their count is of the list or of the page. To be
 * right either way, this moves on by the rows received, and believes a count only where it exceeds them.
 */
async function readBlock<Row>(source: OffsetSource<Row>, start: number): Promise<Block<Row>> {
  const { width, expected = null } = source;
  const rows: Row[] = [];
  let statedTotal: number | null = null;
  for (;;) {
    const from = start + rows.length;
    const { rows: received, count, asOf } = await source.readPage(from, start + width);
    if (received.length > 0 && received.every((row) => source.isBefore?.(row, from))) {
      throw badReply(source.venue, source.path, `repeats earlier ${source.noun} in place of those from row ${from}`);
    }
    if (count !== null && count > received.length) statedTotal = count;
    const seenIds = new Set(rows.map((row) => source.idOf?.(row) ?? null).filter((id) => id !== null));
    const newRows = received.filter((row) => !seenIds.has(source.idOf?.(row) ?? ''));
    rows.push(...newRows.slice(0, width - rows.length));
    const end = start + rows.length;
    const claimed = Math.max(statedTotal ?? -1, expected ?? -1);
    const total = claimed >= end || (claimed >= 0 && rows.length === 0) ? claimed : null;
    if (rows.length === width) return { rows, total, isLast: total === end, asOf };
    if (newRows.length === 0 || total === null || total === end) {
      return { rows, total, isLast: true, isDoubtful: source.doubtsEmpty && expected === null && end === 0, asOf };
    }
  }
}

/**
 * Where rows have no ids, a page that is sent twice shows only by its whole content. A block whose first row recurs
 * within it is accepted, because a log may really repeat itself.
 */
function repeatedBlockCheck<Row>({ venue, path, noun, idOf }: OffsetSource<Row>) {
  const startsByContent = new Map<string, number>();
  return (block: Block<Row>, start: number): Block<Row> => {
    const { rows } = block;
    if (idOf || rows.length < 2 || rows.lastIndexOf(rows[0] as Row) > 0) return block;
    const content = hash('sha256', JSON.stringify(rows));
    if ((startsByContent.get(content) ?? start) !== start) {
      throw badReply(venue, path, `repeats other ${noun} in place of those from row ${start}`);
    }
    startsByContent.set(content, start);
    return block;
  };
}

export function listByOffset<Row>(source: OffsetSource<Row>): RowList<Row> {
  const refuseRepeat = repeatedBlockCheck(source);
  async function block(start: number) {
    // A fetched block is checked before it is cached. A cached one is checked too, so that later blocks are held to it.
    const load = async () => refuseRepeat(await readBlock(source, start), start);
    return source.cached ? refuseRepeat(await source.cached(start, load), start) : load();
  }
  return { noun: source.noun, width: source.width, idOf: source.idOf, block };
}

export function listInMemory<Row>(noun: string, rows: Row[], asOf: number): RowList<Row> {
  return {
    noun,
    width: Number.MAX_SAFE_INTEGER,
    block: async () => ({ rows, total: rows.length, isLast: true, asOf }),
  };
}

/** Reads each block once, for a call that looks at a block twice and must see the same rows in a list that changes. */
export function memoizeBlocks<Row>(list: RowList<Row>): RowList<Row> {
  const blocks = new Map<number, Promise<Block<Row>>>();
  const block = (start: number) => {
    const read = blocks.get(start) ?? list.block(start);
    blocks.set(start, read);
    return read;
  };
  return { ...list, block };
}

interface ScanRequest<Row> {
  from: number;
  /** The scan may stop once this many rows have matched. */
  wanted: number;
  matches?: ((row: Row) => boolean) | undefined;
  timing: Pick<Timing, 'callMs'>;
  report: ReportProgress;
}

export interface Scan<Row> {
  found: { row: Row; index: number }[];
  /** The first row that was not looked at, or null if the list has ended. */
  next: number | null;
  /** The length of the whole list, matching or not. */
  total: number | null;
  /** How many rows the venue should have sent and did not. */
  missing: number;
  /** The failure that ended the scan before it had the rows it wanted. */
  interruption?: CodedError;
  /** Whether the venue sent no rows, and nothing confirms that there are none. */
  isDoubtful?: boolean;
  asOf: number;
}

const progressText = (noun: string, read: number, total: number | null) =>
  `${read}${total === null ? '' : ` of ${total}`} ${noun}`;

/** Reads blocks one at a time, and no more of them than the question needs. */
export async function scan<Row>(list: RowList<Row>, request: ScanRequest<Row>): Promise<Scan<Row>> {
  const { from, wanted, matches, timing, report } = request;
  const deadline = performance.now() + timing.callMs * SHARE_OF_CALL;
  const first = from - (from % list.width);
  const seenIds = new Set<string | number>();
  const result: Scan<Row> = { found: [], next: first, total: null, missing: 0, asOf: Date.now() };
  let blocksToCount = MAX_BLOCKS_TO_COUNT;
  for (let start = first; ; start += list.width) {
    const isFull = result.found.length >= wanted;
    const block = await list.block(start).catch(expectedFailure);
    if (block instanceof CodedError && start === first) throw block;
    if (block instanceof CodedError) return isFull ? result : { ...result, interruption: block };
    for (const [offset, row] of block.rows.entries()) {
      const id = list.idOf?.(row) ?? null;
      if (id !== null && seenIds.has(id)) result.missing++;
      else if (start + offset >= from && (matches?.(row) ?? true)) result.found.push({ row, index: start + offset });
      if (id !== null) seenIds.add(id);
    }
    const end = start + block.rows.length;
    result.asOf = Math.min(result.asOf, block.asOf);
    result.total = block.total ?? (result.total !== null && result.total >= end ? result.total : null);
    if (block.isLast) {
      const isPastTheEnd = start === first && start > 0 && block.rows.length === 0;
      const total = result.total ?? (isPastTheEnd ? null : end);
      const missing = result.missing + Math.max(0, (total ?? end) - end);
      return { ...result, next: null, total, missing, isDoubtful: block.isDoubtful };
    }
    result.next = end;
    const { total } = result;
    const isLate = performance.now() > deadline;
    if (result.found.length >= wanted) {
      const isWorthCounting = total === null || (matches && total - end <= blocksToCount * list.width);
      if (!isWorthCounting || blocksToCount-- === 0 || isLate) return result;
    }
    const progress = progressText(list.noun, end, total);
    if (isLate) return { ...result, interruption: new CodedError('not_ready', `Time ran out after ${progress}.`) };
    report(`Read ${progress}`);
  }
}

/** The warning for rows that a scan should have had, or undefined if the venue sent them all. */
export function missingRowsWarning<Row>(venue: string, { noun }: RowList<Row>, read: Scan<Row>): string | undefined {
  if (read.isDoubtful) return `${venue} sent no ${noun}, but nothing confirms that there are none. Ask again later.`;
  if (read.missing === 0) return undefined;
  return `${venue} did not send ${read.missing} of the ${read.total ?? 'listed'} ${noun}. Ask again later.`;
}
