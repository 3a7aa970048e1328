import { hash } from 'node:crypto';
import type { Params } from '@marketglass/gate/client';
import { badReply } from '@marketglass/gate/reply';
import { KEEP } from '@marketglass/store/cache';
import { isSoundBlock } from './kept-entries.ts';
import type { QuantConnect, Report } from './quantconnect.ts';
import type { Window, WindowEndpoint } from './reply-parts.ts';

/** How often an empty list that nothing confirms is asked for again. */
const SECOND_LOOKS = 3;

/** The rows from one multiple of the list's width to the next. */
export interface Block<Row> {
  rows: Row[];
  /** How many rows the whole list should have, where anything says. */
  total: number | null;
  isLast: boolean;
  isDoubtful?: boolean;
  asOf: number;
}

export interface RowList<Row> {
  /** Plural: "orders". */
  noun: string;
  width: number;
  block(start: number): Promise<Block<Row>>;
  /** For dropping a row that the venue sends twice. */
  idOf?(row: Row): string | number | null;
}

export interface WindowedList<Row> extends Omit<RowList<Row>, 'block'> {
  endpoint: WindowEndpoint<Row>;
  /** All but the row numbers. */
  params: Params;
  /** The venue's names for the row numbers. */
  bounds?: [start: string, end: string];
  /** Whether the list can no longer change. */
  isFinal: boolean;
  /** The number of rows according to another source. */
  expected?: number | null;
  /** Whether the venue's `length` may count rows outside this list. */
  ignoresLength?: boolean;
  /** Whether an empty list may only mean that the venue is not ready, so that `expected` must confirm it. */
  doubtsEmpty?: boolean;
  /** Whether a row cannot stand at or after `start`, which shows that the venue repeated an earlier page. */
  isBefore?(row: Row, start: number): boolean;
}

/**
 * QuantConnect's documents disagree on whether `end` is included and on whether `length` counts the list or the page.
 * This is right under each reading: it moves on by the rows received, and believes `length` only where it exceeds them.
 */
async function fetchBlock<Row>(
  venue: QuantConnect,
  list: WindowedList<Row>,
  start: number,
  report: Report,
): Promise<Block<Row>> {
  const { endpoint, width, expected = null, bounds: [startKey, endKey] = ['start', 'end'] } = list;
  const rows: Row[] = [];
  let stated: number | null = null;
  const lengthOf = (window: Window<Row>) => (list.ignoresLength ? null : window.length);
  const isDoubtful = list.doubtsEmpty && expected === null && start === 0;
  let secondLooks = isDoubtful ? SECOND_LOOKS : 0;
  for (;;) {
    const from = start + rows.length;
    // An empty first page is another way in which QuantConnect says "not yet".
    const isReady = (window: Window<Row>) =>
      from > 0 || window.rows.length > 0 || !(lengthOf(window) || expected || secondLooks-- > 0);
    const params = { ...list.params, [startKey]: from, [endKey]: start + width };
    const { data, asOf } = await venue.readWhenReady(endpoint, params, report, isReady);
    if (data.rows.length > 0 && data.rows.every((row) => list.isBefore?.(row, from))) {
      throw badReply('QuantConnect', endpoint.path, `repeats earlier ${list.noun} in place of those from row ${from}`);
    }
    const length = lengthOf(data);
    if (length !== null && length > data.rows.length) stated = length;
    const seen = new Set(rows.map((row) => list.idOf?.(row) ?? null).filter((id) => id !== null));
    const fresh = data.rows.filter((row) => !seen.has(list.idOf?.(row) ?? ''));
    rows.push(...fresh.slice(0, width - rows.length));
    const end = start + rows.length;
    const claimed = Math.max(stated ?? -1, expected ?? -1);
    const total = claimed >= end || (claimed >= 0 && rows.length === 0) ? claimed : null;
    if (rows.length === width) return { rows, total, isLast: total === end, asOf };
    if (fresh.length === 0 || total === null || total === end)
      return { rows, total, isLast: true, isDoubtful: isDoubtful && end === 0, asOf };
  }
}

/** Log lines have no ids, so a page sent twice shows only as a whole. A log that merely repeats itself is let through. */
function repeatCheck<Row>({ endpoint, noun, idOf }: WindowedList<Row>) {
  const startsByContent = new Map<string, number>();
  return (block: Block<Row>, start: number): Block<Row> => {
    const { rows } = block;
    if (idOf || rows.length < 2 || rows.lastIndexOf(rows[0] as Row) > 0) return block;
    const content = hash('sha256', JSON.stringify(rows));
    if ((startsByContent.get(content) ?? start) !== start) {
      throw badReply('QuantConnect', endpoint.path, `repeats other ${noun} in place of those from row ${start}`);
    }
    startsByContent.set(content, start);
    return block;
  };
}

/** Blocks start at fixed rows, so that every later question finds the same ones in the cache. */
export function windowedList<Row>(venue: QuantConnect, list: WindowedList<Row>, report: Report): RowList<Row> {
  const unrepeated = repeatCheck(list);
  const block = async (start: number) => {
    const keepMs = ({ rows, total, isLast }: Block<Row>) => {
      if (isLast && total !== null && total > start + rows.length) return 0;
      const isConfirmed = rows.length > 0 || total !== null;
      return list.isFinal && isConfirmed ? KEEP.forever : KEEP.live;
    };
    const isSound = (kept: unknown) => isSoundBlock(list, start, kept);
    // A fetched block is checked before it is kept, and a kept one is noted for those that follow.
    const load = async () => unrepeated(await fetchBlock(venue, list, start, report), start);
    return unrepeated(await venue.cached(list.endpoint, [list.params, start], keepMs, load, isSound), start);
  };
  return { noun: list.noun, width: list.width, idOf: list.idOf, block };
}

/** For one call that looks at a block twice, and must see the same rows although the list is live. */
export function readingOnce<Row>(list: RowList<Row>): RowList<Row> {
  const blocks = new Map<number, Promise<Block<Row>>>();
  const block = (start: number) => {
    const read = blocks.get(start) ?? list.block(start);
    blocks.set(start, read);
    return read;
  };
  return { ...list, block };
}

export function listInMemory<Row>(noun: string, rows: Row[], asOf: number): RowList<Row> {
  return {
    noun,
    width: Number.MAX_SAFE_INTEGER,
    block: async () => ({ rows, total: rows.length, isLast: true, asOf }),
  };
}
