import { expectedFailure } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { DAY, HOUR, isoTime, SECOND } from '@marketglass/core/time';
import { type Listing, withGap } from '../listing.ts';

/** Epoch milliseconds. `end` is exclusive. */
export interface TimeRange {
  start: number;
  end: number;
}

/** A range that a call asks about. Its `end` is Infinity for "until now". */
export interface Span extends TimeRange {
  /** When the call began, by the venue's clock. */
  now: number;
}

/** A venue may still add rows to a window that ended less than this long ago. */
const SETTLING_MS = HOUR;
const MAX_PAGE_WARNINGS = 5;

/** Fills in and checks a span. A missing start is counted back in whole days, so that repeated calls ask alike. */
export function resolveSpan({ start, end = Infinity }: Partial<TimeRange>, now: number, defaultDays: number): Span {
  const from = start ?? Math.max(0, Math.floor(Math.min(end, now) / DAY) - defaultDays) * DAY;
  if (from > now) throw invalidInput(`start (${isoTime(from)}) is in the future. Give an earlier one.`);
  if (from >= end) throw invalidInput(`start must be before end (${isoTime(end)}), which is exclusive.`);
  return { start: from, end, now };
}

export const isWithin = (time: number, { start, end }: TimeRange) => time >= start && time < end;

/** Whether the window ended long enough ago that its rows will not change. */
export const isSettled = ({ end, now }: Span) => end < now - SETTLING_MS;

/** Cuts a finite range into windows, newest first. They are counted back from its end, so the oldest may be short. */
export function windowsBackFromEnd({ start, end }: TimeRange, windowMs: number): TimeRange[] {
  return Array.from({ length: Math.ceil((end - start) / windowMs) }, (_, index) => ({
    start: Math.max(start, end - (index + 1) * windowMs),
    end: end - index * windowMs,
  }));
}

/**
 * Oldest first. Counting from the start keeps the windows the same from call to call, as the present moves on. The
 * newest is at least half as long as the others: a sliver is empty even on a busy account, and an empty reply is the one
 * that a venue can repeat for the next window unnoticed.
 */
function windowsFromStart(span: Span, windowMs: number): Span[] {
  const { now } = span;
  const last = Math.min(span.end, now + 1);
  const windows: Span[] = [];
  for (let start = Math.max(0, span.start); start < last; ) {
    const leavesSliver = last - start > windowMs && last - start < 1.5 * windowMs;
    const end = Math.min(start + (leavesSliver ? Math.ceil(windowMs / 2) : windowMs), span.end);
    windows.push({ start, end, now });
    start = end;
  }
  return windows;
}

/** The older half comes first. The cut is never in the future, where it would leave every row in one half. */
function halve({ start, end, now }: Span): Span[] {
  let middle = Math.floor((start + end) / 2);
  while (middle > now) middle = Math.floor((start + middle) / 2);
  return [
    { start, end: middle, now },
    { start: middle, end, now },
  ];
}

/** A span that one request asks for. */
export interface Window extends Span {
  /** Set where the reply for a longer window has shown rows in this one. */
  holdsRows?: boolean;
}

export interface TimePage<Row> extends Listing<Row> {
  /** Whether the window may hold more rows than these. */
  isFull: boolean;
}

/** A route that is paged by a range of time. */
export interface TimePagedRoute<Row> {
  /** The venue, as it reads in a message. */
  venue: string;
  /** Plural, as in "futures fills". */
  name: string;
  /** The longest range that one request may ask for. */
  windowMs: number;
  /** The most windows that one call reads, halves included. */
  maxRequests: number;
  /** The newest window may end in the future. Rows up to a second outside the window are allowed. */
  readWindow(window: Window): Promise<TimePage<Row>>;
  timeOf(row: Row): number;
  keyOf(row: Row): string;
}

/** A venue that ignored the range would otherwise seem to have no rows in it. */
async function readCheckedWindow<Row>(route: TimePagedRoute<Row>, window: Window): Promise<TimePage<Row>> {
  const page = await route.readWindow(window);
  if (window.holdsRows && page.complete && page.items.length === 0) {
    throw new CodedError('bad_reply', `${route.venue} sent no ${route.name} for a time that has some. Try again.`);
  }
  const earliest = window.start - SECOND;
  const latest = window.end > window.now ? Infinity : window.end + SECOND;
  if (page.items.map(route.timeOf).every((time) => time >= earliest && time <= latest)) return page;
  throw new CodedError('bad_reply', `${route.venue} sent ${route.name} from outside the times asked for. Try again.`);
}

/**
 * Reads every row of a span, newest window first. A full page may have lost rows at either end, so its window is
 * halved and read again. If reading has to stop early, the result says from when it is whole.
 */
export async function readByTime<Row>(route: TimePagedRoute<Row>, span: Span): Promise<Listing<Row>> {
  const pending: Window[] = windowsFromStart(span, route.windowMs);
  const pages: Listing<Row>[] = [];
  let requestsLeft = route.maxRequests;

  function joinPages(): Listing<Row> {
    const rows = pages.flatMap(({ items }) => items).filter((row) => isWithin(route.timeOf(row), span));
    return {
      items: uniqueBy(rows, route.keyOf),
      asOf: Math.min(span.now, ...pages.map(({ asOf }) => asOf)),
      complete: pages.every(({ complete }) => complete),
      warnings: [...new Set(pages.flatMap(({ warnings }) => warnings))].slice(0, MAX_PAGE_WARNINGS),
    };
  }

  function stopAt(window: Span, cause: string): Listing<Row> {
    const edge = isoTime(Math.min(window.end, span.now));
    return withGap(joinPages(), `The ${route.name} before ${edge} are missing. ${cause} Call again with end ${edge}.`);
  }

  for (let window = pending.pop(); window; window = pending.pop()) {
    if (requestsLeft-- <= 0) return stopAt(window, 'One call reads no further.');
    const page = await readCheckedWindow(route, window).catch(expectedFailure);
    if (page instanceof CodedError) {
      if (pages.length === 0) throw page;
      return stopAt(window, page.message);
    }
    if (page.isFull && window.end - window.start > 1) {
      const times = page.items.map(route.timeOf);
      const holdsRows = ({ start, end }: Span) => times.some((time) => time >= start + SECOND && time < end - SECOND);
      pending.push(...halve(window).map((half) => ({ ...half, holdsRows: holdsRows(half) })));
      continue;
    }
    // A settled window is still current, however long it has been in the cache.
    const current = isSettled(window) ? { ...page, asOf: span.now } : page;
    const overflow = `More ${route.name} share the time ${isoTime(window.start)} than ${route.venue} sends.`;
    pages.push(page.isFull ? withGap(current, overflow) : current);
  }
  return joinPages();
}
