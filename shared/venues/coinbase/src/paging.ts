import type { Endpoint } from '@marketglass/gate/api';
import type { Params } from '@marketglass/gate/client';
import type { Listing } from '@marketglass/markets/listing';
import { type PageReader, readByCursor } from '@marketglass/markets/paging/by-cursor';
import { listingOf } from '@marketglass/markets/row-listing';
import type { Page } from './replies.ts';
import type { Session } from './session.ts';

const MAX_PAGES = 50;

/** `wholeFrom` is set when older rows are missing. */
export type PagedRows<Row> = Listing<Row> & { wholeFrom?: number };

interface PagedQuery<Row> {
  /** A plural that starts a sentence, such as "Fills". */
  name: string;
  endpoint: Endpoint<Page<Row>>;
  params: Params & { limit: number };
  keyOf(row: Row): string;
  /** For rows that come newest first. Paging stops at a page that ends before `start`. */
  history?: { start: number; timeOf(row: Row): number };
}

export async function readPages<Row>(session: Session, query: PagedQuery<Row>): Promise<PagedRows<Row>> {
  const { name, endpoint, params, keyOf, history } = query;
  const cursorName = endpoint.path.startsWith('/v2/') ? 'starting_after' : 'cursor';
  const client = session.signed;
  let hasMore = false;
  const readPage: PageReader<Row, string> = async (cursor) => {
    const answer = await client.read(endpoint, { ...params, [cursorName]: cursor || undefined });
    const { rows, next } = answer.data;
    const last = rows.at(-1);
    const isPastStart = history && last && history.timeOf(last) < history.start;
    hasMore = next !== undefined && !isPastStart;
    return { ...listingOf(answer, 'Coinbase', name.toLowerCase()), hasMore, next };
  };
  const rules = { venue: 'Coinbase', name, keyOf, maxPages: MAX_PAGES, pageSize: params.limit };
  const listing = await readByCursor([readPage], { ...rules, timeOf: history?.timeOf });
  if (!hasMore || !history) return listing;
  // More rows may share the time of the oldest one that was read.
  const wholeFrom = listing.items.reduce((oldest, row) => Math.min(oldest, history.timeOf(row) + 1), listing.asOf);
  return { ...listing, wholeFrom };
}
