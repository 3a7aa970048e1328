import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import type { Timing } from '@marketglass/core/runtime';
import { type Caveats, lacking, WHOLE } from './lean/backtest.ts';
import type { Report } from './quantconnect.ts';
import type { RowList } from './windows.ts';

/** A page that is already full waits for at most this many more blocks, to learn the true total. */
export const MAX_BLOCKS_TO_COUNT = 20;

/** No block is begun after this much of the call's time, so that what was read can still be returned. */
const SHARE_OF_CALL = 0.7;

interface ScanRequest<Row> {
  from: number;
  wanted: number;
  matches?: ((row: Row) => boolean) | undefined;
  timing: Timing;
  report: Report;
}

export interface Scan<Row> {
  found: { row: Row; index: number }[];
  /** The first row not looked at; null once the list has ended. */
  next: number | null;
  /** Of the whole list, matching or not. */
  total: number | null;
  /** Rows that the venue should have sent and did not. */
  missing: number;
  /** What ended the scan before it had what it wanted. */
  interruption?: CodedError;
  /** Whether the venue sent no rows, with nothing to confirm that there are none. */
  isDoubtful?: boolean;
  asOf: number;
}

function outOfTime(noun: string, next: number, total: number | null): CodedError {
  return new CodedError('not_ready', `Time ran out after ${next}${total === null ? '' : ` of ${total}`} ${noun}.`);
}

export function missingRows<Row>({ noun }: RowList<Row>, { missing, total, isDoubtful }: Scan<Row>): Caveats {
  if (isDoubtful)
    return lacking(`QuantConnect sent no ${noun}, but nothing confirms that there are none. Ask again later.`);
  if (missing === 0) return WHOLE;
  return lacking(`QuantConnect did not send ${missing} of the ${total ?? 'listed'} ${noun}. Ask again later.`);
}

/** Reads blocks one at a time, and no more of them than the question needs. */
export async function scan<Row>(list: RowList<Row>, request: ScanRequest<Row>): Promise<Scan<Row>> {
  const { from, wanted, matches, timing, report } = request;
  const deadline = performance.now() + timing.callMs * SHARE_OF_CALL;
  const first = from - (from % list.width);
  const seen = new Set<string | number>();
  const result: Scan<Row> = { found: [], next: first, total: null, missing: 0, asOf: Date.now() };
  let blocksToCount = MAX_BLOCKS_TO_COUNT;
  for (let start = first; ; start += list.width) {
    const isFull = result.found.length >= wanted;
    const block = await list.block(start).catch(expectedFailure);
    if (block instanceof CodedError && start === first) throw block;
    if (block instanceof CodedError) return isFull ? result : { ...result, interruption: block };
    for (const [offset, row] of block.rows.entries()) {
      const id = list.idOf?.(row) ?? null;
      if (id !== null && seen.has(id)) result.missing++;
      else if (start + offset >= from && (matches?.(row) ?? true)) result.found.push({ row, index: start + offset });
      if (id !== null) seen.add(id);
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
    if (isLate) return { ...result, interruption: outOfTime(list.noun, end, total) };
    report(`Read ${end}${total === null ? '' : ` of ${total}`} ${list.noun}`);
  }
}
