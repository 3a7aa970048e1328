import { CodedError } from '@marketglass/core/errors';
import { DAY, isoTime, SECOND } from '@marketglass/core/time';
import type { Params } from '@marketglass/gate/client';
import { type Listing, withGap } from '@marketglass/markets/listing';
import { readByTime, type Span, type TimeRange } from '@marketglass/markets/paging/by-time';
import type { PagedQuery, Session } from '../session.ts';

const WINDOW_MS = 7 * DAY;

/** Bybit keeps two years. A day is left spare, so that the oldest window is not refused by the time it is sent. */
const KEPT_MS = 729 * DAY;

/** Reading stops after this share of a call's time, so that the rows read so far can still be given. */
const SHARE_OF_CALL = 0.5;

interface HistoryQuery<Row> extends PagedQuery<Row> {
  timeOf(row: Row): number;
  /** The parameters for a window, where they are not `startTime` and `endTime`. */
  rangeParams?(window: TimeRange): Params;
}

const inMilliseconds = ({ start, end }: TimeRange) => ({ startTime: start, endTime: end });

/** Every row of a span, newest week first. `wholeFrom` is the time from which none is missing. */
export async function readHistory<Row>(
  session: Session,
  query: HistoryQuery<Row>,
  span: Span,
): Promise<Listing<Row> & { wholeFrom: number }> {
  const { name, keyOf, timeOf, rangeParams = inMilliseconds } = query;
  const deadline = performance.now() + session.runtime.timing.callMs * SHARE_OF_CALL;
  const start = Math.max(span.start, span.now - KEPT_MS);
  const end = Math.min(span.end, span.now + 1);
  let wholeFrom = Math.max(start, end);

  async function readWindow(window: Span) {
    if (performance.now() > deadline) throw new CodedError('timeout', 'One call has no time to read further.');
    const page = await session.listPages({ ...query, params: { ...query.params, ...rangeParams(window) }, deadline });
    // Rows from other times are refused by `readByTime`, so such a window is not whole either.
    const isWhole =
      page.complete &&
      page.items.map(timeOf).every((time) => time >= window.start - SECOND && time <= window.end + SECOND);
    if (isWhole && window.end === wholeFrom) wholeFrom = window.start;
    return { ...page, isFull: false };
  }

  const route = { venue: 'Bybit', name, windowMs: WINDOW_MS, maxRequests: Infinity, readWindow, timeOf, keyOf };
  const listing = await readByTime(route, { start, end, now: span.now });
  const expired = `Bybit keeps two years of history, so nothing before ${isoTime(start)} was read.`;
  return { ...(start > span.start ? withGap(listing, expired) : listing), wholeFrom };
}
