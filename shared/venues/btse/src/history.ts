import { expectedFailure } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { DAY, HOUR, isoTime, MINUTE, SECOND } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import type { Params } from '@marketglass/gate/client';
import { type Listing, wholeListing, withGap } from '@marketglass/markets/listing';
import { KEEP } from '@marketglass/store/cache';
import type { Account } from './account.ts';
import { markets } from './endpoints.ts';
import { listingOf, type Rows } from './rows.ts';

/** BTSE cuts a longer range to its last 7 days without a word. */
const WINDOW_MS = 7 * DAY - MINUTE;
const MAX_ROWS = 500;
/** About ten seconds' worth at BTSE's limit, and over two years of a quiet account. */
const MAX_REQUESTS = 120;
/** Long enough for the pages of one answer to share their requests. */
const KEEP_PAST_MS = 5 * MINUTE;

/** Epoch milliseconds; `end` is exclusive, and Infinity for "until now". */
export interface Span {
  start: number;
  end: number;
  /** When the call began, by BTSE's clock. */
  now: number;
}

/** Without a start, whole days are counted back, so that repeated calls make the same requests. */
export async function spanOf(account: Account, { start, end = Infinity }: Partial<Span>, usualDays: number) {
  // The reply shows BTSE's clock, even if it is a refusal.
  await account.read(markets).catch(expectedFailure);
  const now = account.now();
  const span: Span = { start: start ?? Math.max(0, Math.floor(Math.min(end, now) / DAY) - usualDays) * DAY, end, now };
  if (span.start > now) throw invalidInput(`start (${isoTime(span.start)}) is in the future. Give an earlier one.`);
  if (span.start >= end) throw invalidInput(`start must be before end (${isoTime(end)}), which is exclusive.`);
  return span;
}

interface PageRequest {
  window: Span;
  /** The window as BTSE's history routes take it. */
  range: { startTime: number; endTime: number | undefined };
  keepMs: number;
}

export interface Page<Row> extends Listing<Row> {
  /** Whether the window may hold more rows than these. */
  isFull: boolean;
}

interface History<Row> {
  /** Plural, as in "futures fills". */
  name: string;
  readPage(request: PageRequest): Promise<Page<Row>>;
  keyOf(row: Row): string;
  /** Several walks of one route share its budget of requests. */
  walks?: number;
}

/** Reads a route that takes a `count` and has no further pages. */
export function countedPage<Row>(
  account: Account,
  endpoint: Endpoint<Rows<Row>>,
  name: string,
  paramsOf?: (window: Span) => Params,
): History<Row>['readPage'] {
  return async ({ window, range, keepMs }) => {
    const answer = await account.read({ ...endpoint, keepMs }, { ...paramsOf?.(window), ...range, count: MAX_ROWS });
    const { rows, faults } = answer.data;
    return { ...listingOf(answer, name), isFull: rows.length + faults.length >= MAX_ROWS };
  };
}

async function readWindow<Row extends { timestamp: number }>(history: History<Row>, window: Span) {
  const { now } = window;
  const keepMs = window.end < now - HOUR ? KEEP_PAST_MS : KEEP.live;
  // Whether the edges are included is undocumented, so the request reaches past both.
  const range = { startTime: Math.max(0, window.start - 1), endTime: window.end > now ? undefined : window.end };
  const page = await history.readPage({ window, range, keepMs });
  const latest = (range.endTime ?? Infinity) + SECOND;
  if (page.items.some(({ timestamp }) => timestamp < window.start - SECOND || timestamp > latest)) {
    throw new CodedError('bad_reply', `BTSE sent ${history.name} from outside the times asked for. Try again.`);
  }
  return page;
}

/**
 * Every row of a span, read newest window first. A full reply may have lost rows at either end, so its window is
 * halved. If the walk has to stop, the result says from when it is whole.
 */
export async function readHistory<Row extends { timestamp: number }>(
  history: History<Row>,
  span: Span,
): Promise<Listing<Row>> {
  const { now } = span;
  const pending: Span[] = [];
  for (let start = Math.max(0, span.start); start < Math.min(span.end, now + 1); start += WINDOW_MS) {
    pending.push({ start, end: Math.min(start + WINDOW_MS, span.end), now });
  }
  let listing = wholeListing<Row>([], now);
  let hasWindow = false;
  let requestsLeft = Math.floor(MAX_REQUESTS / (history.walks ?? 1));
  for (let window = pending.pop(); window; window = pending.pop()) {
    const page = requestsLeft-- > 0 ? await readWindow(history, window).catch(expectedFailure) : undefined;
    if (!page || page instanceof CodedError) {
      if (page && !hasWindow) throw page;
      const edge = isoTime(Math.min(window.end, now));
      const cause = page?.message ?? 'One call reads no further.';
      listing = withGap(
        listing,
        `The ${history.name} before ${edge} are missing. ${cause} Call again with end ${edge}.`,
      );
      break;
    }
    const { start, end } = window;
    if (page.isFull && end - start > 1) {
      let middle = Math.floor((start + end) / 2);
      while (middle > now) middle = Math.floor((start + middle) / 2);
      pending.push({ start, end: middle, now }, { start: middle, end, now });
      continue;
    }
    hasWindow = true;
    listing = {
      items: [...listing.items, ...page.items],
      // A past window from the cache is no less current for its age.
      asOf: end > now - HOUR ? Math.min(listing.asOf, page.asOf) : listing.asOf,
      complete: listing.complete && page.complete,
      warnings: [...new Set([...listing.warnings, ...page.warnings])].slice(0, 5),
    };
    if (page.isFull)
      listing = withGap(listing, `More ${history.name} share the time ${isoTime(start)} than BTSE sends.`);
  }
  const inSpan = listing.items.filter(({ timestamp }) => timestamp >= span.start && timestamp < span.end);
  return { ...listing, items: uniqueBy(inSpan, history.keyOf) };
}
