import { expectedFailure } from '@marketglass/core/call-scope';
import { DAY, MINUTE } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import type { Params } from '@marketglass/gate/client';
import { countSent, isUneven, type Rows } from '@marketglass/gate/rows';
import type { History } from '@marketglass/markets/capabilities';
import type { Listing } from '@marketglass/markets/listing';
import type { HistoryFilter } from '@marketglass/markets/model/fill';
import {
  isSettled,
  readByTime,
  resolveSpan,
  type Span,
  type TimePage,
  type Window,
} from '@marketglass/markets/paging/by-time';
import { listingOf } from '@marketglass/markets/row-listing';
import { KEEP } from '@marketglass/store/cache';
import { markets } from '../endpoints.ts';
import type { Session } from '../session.ts';

/** How far back a history is read when no start is given. */
export const DEFAULT_DAYS = { fills: 7, walletHistory: 30 };

/** BTSE silently cuts a longer range to its last 7 days. */
const WINDOW_MS = 7 * DAY - MINUTE;
const MAX_ROWS = 500;
/** This many requests take about ten seconds at BTSE's limit, and cover over two years of a quiet account. */
const MAX_REQUESTS = 120;
/** Past windows are cached for long enough that the pages of one answer share their requests. */
const KEEP_SETTLED_MS = 5 * MINUTE;

/** Works out the filter's span by BTSE's clock, reads it, and says which span was read. */
export async function readSpan<Item>(
  session: Session,
  filter: HistoryFilter,
  defaultDays: number,
  read: (span: Span) => Promise<Listing<Item>>,
): Promise<History<Item>> {
  // Any reply shows BTSE's clock, even a refusal.
  await session.read(markets).catch(expectedFailure);
  const span = resolveSpan(filter, session.now(), defaultDays);
  return { ...(await read(span)), start: span.start, end: Math.min(span.end, span.now) };
}

type Timed = { timestamp: number };

/** How a window's reply is cached. */
export type Keeping = Pick<Endpoint<Rows<Timed>>, 'keepMs' | 'isPlausible'>;

interface WindowRequest {
  window: Span;
  /** The window as BTSE's history routes take it. */
  range: { startTime: number; endTime: number | undefined };
  keeping: Keeping;
}

interface HistoryRoute<Row> {
  /** Plural, as in "futures fills". */
  name: string;
  readPage(request: WindowRequest): Promise<TimePage<Row>>;
  keyOf(row: Row): string;
  /** How many markets are read from this route at once. They share one budget of requests. */
  sharedBy?: number;
  /** A window in which only some rows have one of these is not kept for long. */
  usualFields: (keyof Row)[];
}

/** Reads a route that takes a `count` and has no further pages. */
export function singlePageReader<Row extends Timed>(
  session: Session,
  endpoint: Endpoint<Rows<Row>>,
  name: string,
  paramsOf?: (window: Span) => Params,
): HistoryRoute<Row>['readPage'] {
  return async ({ window, range, keeping }) => {
    const answer = await session.read<Rows<Row>>(
      { ...endpoint, ...keeping },
      { ...paramsOf?.(window), ...range, count: MAX_ROWS },
    );
    return { ...listingOf(answer, 'BTSE', name), isFull: countSent(answer.data) >= MAX_ROWS };
  };
}

export function readHistory<Row extends Timed>(
  { name, readPage, keyOf, usualFields, sharedBy = 1 }: HistoryRoute<Row>,
  span: Span,
): Promise<Listing<Row>> {
  function readWindow(window: Window) {
    // BTSE does not say whether the edges are included, so the request reaches past both.
    const range = {
      startTime: Math.max(0, window.start - 1),
      endTime: window.end > window.now ? undefined : window.end,
    };
    const keeping: Keeping = {
      keepMs: isSettled(window) ? KEEP_SETTLED_MS : KEEP.live,
      isPlausible: ({ rows }) =>
        !isUneven(rows as Row[], ...usualFields) &&
        (rows.length > 0 || !window.holdsRows) &&
        rows.every(({ timestamp }) => timestamp >= range.startTime && timestamp <= window.end),
    };
    return readPage({ window, range, keeping });
  }
  const maxRequests = Math.floor(MAX_REQUESTS / sharedBy);
  const timeOf = ({ timestamp }: Row) => timestamp;
  return readByTime({ venue: 'BTSE', name, windowMs: WINDOW_MS, maxRequests, readWindow, timeOf, keyOf }, span);
}
