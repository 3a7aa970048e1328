import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import { countSent, type Rows } from '@marketglass/gate/rows';
import { type Listing, withGap } from '@marketglass/markets/listing';
import { isWithin, type TimeRange } from '@marketglass/markets/paging/by-time';
import { listingOf } from '@marketglass/markets/row-listing';
import type { Session } from '../address.ts';
import { VENUE } from '../api.ts';

/** The rate limit usually ends a long read before this does. */
const MAX_REQUESTS = 40;

export interface HistoryRoute<Row> {
  endpoint: Endpoint<Rows<Row>>;
  /** Plural, as in "funding payments". */
  name: string;
  /** A reply with this many rows may have left some out. */
  pageRows: number;
  /** Set where a full reply is known to hold the oldest rows of its range. */
  isOldestFirst?: boolean;
}

export async function readPage<Row extends { time: number }>(
  { client, user }: Session,
  { endpoint, name, pageRows }: HistoryRoute<Row>,
  range: TimeRange,
) {
  const endTime = Number.isFinite(range.end) ? range.end - 1 : undefined;
  const answer = await client.readHistory(endpoint, { user, startTime: range.start, endTime });
  if (!answer.data.rows.every(({ time }) => isWithin(time, range))) {
    throw new CodedError('bad_reply', `${VENUE} sent ${name} from outside the times asked for. Try again.`);
  }
  return { ...listingOf(answer, VENUE, name), isFull: countSent(answer.data) >= pageRows };
}

/**
 * Splits the range of a full reply into the part that the reply holds whole and the parts still to ask for. Rows share
 * milliseconds, so the reply's first and last millisecond are asked for again.
 */
function splitAround(rows: { time: number }[], { start, end }: TimeRange, isOldestFirst = false) {
  const times = rows.map(({ time }) => time);
  const first = Math.min(...times);
  const last = Math.max(...times);
  const isOneMoment = first === last;
  const inner = isOneMoment ? { start: first, end: last + 1 } : { start: first + 1, end: last };
  const held = isOldestFirst ? { ...inner, start } : inner;
  const around = [
    { start, end: held.start },
    { start: held.end, end },
  ];
  return { held, isOneMoment, rest: around.filter((range) => range.start < range.end) };
}

/**
 * Reads every row of a range, whichever end of it a full reply comes from. Each row of a reply counts against the rate
 * limit, so a full reply is kept, where the shared pager would drop it and ask for its halves.
 */
export async function readRange<Row extends { time: number }>(
  session: Session,
  route: HistoryRoute<Row>,
  whole: TimeRange,
): Promise<Listing<Row>> {
  const pending = [{ start: Math.max(0, whole.start), end: whole.end }];
  const pages: Listing<Row>[] = [];
  const joinPages = (): Listing<Row> => ({
    items: pages.flatMap(({ items }) => items),
    asOf: Math.min(...pages.map(({ asOf }) => asOf)),
    complete: pages.every(({ complete }) => complete),
    warnings: [...new Set(pages.flatMap(({ warnings }) => warnings))],
  });

  function stopAt({ start, end }: TimeRange, cause: string): Listing<Row> {
    const to = isoTime(Math.min(end, session.client.clock.now()));
    const span = `from ${isoTime(pending[0]?.start ?? start)} to ${to}`;
    return withGap(joinPages(), `Some ${route.name} ${span} are missing ${cause}`);
  }

  for (let range = pending.pop(); range; range = pending.pop()) {
    if (pages.length >= MAX_REQUESTS) return stopAt(range, 'since one call reads no more. Ask for a shorter span.');
    const page = await readPage(session, route, range).catch(expectedFailure);
    if (page instanceof CodedError) {
      if (pages.length === 0) throw page;
      return stopAt(range, `(${page.code}): ${page.message}`);
    }
    if (!page.isFull) {
      pages.push(page);
      continue;
    }
    const { held, isOneMoment, rest } = splitAround(page.items, range, route.isOldestFirst);
    const kept = { ...page, items: page.items.filter(({ time }) => isWithin(time, held)) };
    const overflow = `More ${route.name} may share the time ${isoTime(held.end - 1)} than ${VENUE} sends.`;
    pages.push(isOneMoment ? withGap(kept, overflow) : kept);
    pending.push(...rest);
  }
  return joinPages();
}
