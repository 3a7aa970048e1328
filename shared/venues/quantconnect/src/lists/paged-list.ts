import { withScope } from '@marketglass/core/call-scope';
import type { Params } from '@marketglass/gate/client';
import {
  type Block,
  listByOffset,
  missingRowsWarning,
  type OffsetPage,
  type OffsetSource,
  type ReportProgress,
  type RowList,
  type Scan,
} from '@marketglass/markets/paging/by-offset';
import { KEEP } from '@marketglass/store/cache';
import { api } from '../api.ts';
import { isValidBlock } from '../cache-checks.ts';
import type { QuantConnectClient } from '../client.ts';
import { COMPLETE, type Completeness, incomplete } from '../completeness.ts';
import type { Page, PagedEndpoint } from '../endpoints/schemas.ts';

/** How often an empty list that nothing confirms is asked for again. */
const EMPTY_LIST_RETRIES = 3;
/** Later pages are spread out, so that other calls are served between them. */
const PAGES_IN_BURSTS = 8;

export interface PagedQuery<Row> extends Omit<OffsetSource<Row>, 'venue' | 'path' | 'readPage' | 'cached'> {
  endpoint: PagedEndpoint<Row>;
  /** The body of each request, apart from the row numbers. */
  params: Params;
  /** The route's names for the row numbers. */
  bounds?: [start: string, end: string];
  /** Whether the list can no longer change. */
  isFinal: boolean;
  /** Whether some rows lack a field. Another reply may have it, so they are not kept for good. */
  hasBlanks?(rows: Row[]): boolean;
  /** Whether the reply's `length` may count rows outside this list. */
  ignoresLength?: boolean;
}

/** A list that belongs to a run, with what the state of that run means for it. */
export interface RunList<Row> {
  list: RowList<Row>;
  completeness: Completeness;
}

export function pagedList<Row>(
  client: QuantConnectClient,
  query: PagedQuery<Row>,
  report: ReportProgress,
): RowList<Row> {
  const { endpoint, params, expected = null, bounds: [startKey, endKey] = ['start', 'end'] } = query;
  const countOf = (page: Page<Row>) => (query.ignoresLength ? null : page.length);

  let pagesRead = 0;

  async function readPage(from: number, to: number): Promise<OffsetPage<Row>> {
    let retries = query.doubtsEmpty && expected === null ? EMPTY_LIST_RETRIES : 0;
    // An empty first page is another way in which QuantConnect says "not yet".
    const isReady = (page: Page<Row>) =>
      from > 0 || page.rows.length > 0 || !(countOf(page) || expected || retries-- > 0);
    const body = { ...params, [startKey]: from, [endKey]: to };
    const isPaced = ++pagesRead > PAGES_IN_BURSTS;
    const { data, asOf } = await withScope({ isPaced }, () => client.readWhenReady(endpoint, body, report, isReady));
    return { rows: data.rows, count: countOf(data), asOf };
  }

  function cached(start: number, load: () => Promise<Block<Row>>) {
    const keepMs = ({ rows, total, isLast }: Block<Row>) => {
      if (isLast && total !== null && total > start + rows.length) return 0;
      const isConfirmed = rows.length > 0 || total !== null;
      return query.isFinal && isConfirmed && !query.hasBlanks?.(rows) ? KEEP.forever : KEEP.live;
    };
    return client.cached(endpoint, [params, start], keepMs, load, (stored) => isValidBlock(query, start, stored));
  }

  return listByOffset({ ...query, venue: api.name, path: endpoint.path, readPage, cached });
}

export function missingRows<Row>(list: RowList<Row>, read: Scan<Row>): Completeness {
  const warning = missingRowsWarning(api.name, list, read);
  return warning ? incomplete(warning) : COMPLETE;
}
