import type { Endpoint } from '@marketglass/gate/api';
import type { Params } from '@marketglass/gate/client';
import { identifier } from '@marketglass/gate/reply-fields';
import { countSent, type Rows } from '@marketglass/gate/rows';
import { type Listing, type Part, wholeListing, withGap } from '@marketglass/markets/listing';
import { type PageReader, readByCursor } from '@marketglass/markets/paging/by-cursor';
import { listingOf } from '@marketglass/markets/row-listing';
import { z } from 'zod';
import { CATEGORY_NAMES, isFutures } from '../categories.ts';
import { nullableRowsOf } from '../fields.ts';
import type { Scope } from './scopes.ts';
import type { AccountMode, Session } from './session.ts';

const PAGE_ROWS = 100;
const MAX_PAGES = 30;

/** Rows come newest first. Where a route gives no `next`, the following page starts below the last row's id. */
export interface Page<Item> extends Rows<Item> {
  next?: string | null | undefined;
  hasMore?: boolean | null | undefined;
}

export const pageCursor = z.union([identifier, z.literal('')]).nullish();

export const futuresPage = <Item>(row: z.ZodType<Item>) =>
  z
    .object({ entrustedList: nullableRowsOf(row), endId: pageCursor })
    .transform((data): Page<Item> => ({ ...data.entrustedList, next: data.endId }));

export const unifiedPage = <Item>(row: z.ZodType<Item>) =>
  z
    .object({ list: nullableRowsOf(row), cursor: pageCursor })
    .transform((data): Page<Item> => ({ ...data.list, next: data.cursor }));

export interface PagedRoute<Item> {
  name: string;
  endpoint: Endpoint<Page<Item>>;
  /** Each query is paged to its end in turn. */
  queries: Params[];
  timeOf(item: Item): number | null;
}

export function scopeParams({ mode, category }: Scope): Params {
  return mode === 'unified' ? { category } : { productType: isFutures(category) ? category : undefined };
}

/** Every page of a route. `name` starts its warnings. */
export async function readPages<Item extends { id: string }>(
  session: Session,
  mode: AccountMode,
  { name, endpoint, queries, timeOf }: PagedRoute<Item>,
  maxPages = MAX_PAGES,
): Promise<Listing<Item>> {
  const cursorParam = mode === 'unified' ? 'cursor' : 'idLessThan';
  // Bad rows are counted over all the pages, so that one warning gives their true number.
  const faults: string[] = [];
  const readers = queries.map(
    (query): PageReader<Item, string> =>
      async (cursor) => {
        const { data, asOf } = await session.read(endpoint, { ...query, limit: PAGE_ROWS, [cursorParam]: cursor });
        faults.push(...data.faults);
        const hasMore = data.hasMore ?? countSent(data) >= PAGE_ROWS;
        return { ...wholeListing(data.rows, asOf), hasMore, next: data.next || data.rows.at(-1)?.id };
      },
  );
  const paging = { pageSize: PAGE_ROWS, maxPages, keyOf: (item: Item) => item.id, timeOf };
  const { items, asOf, warnings } = await readByCursor(readers, { venue: 'Bitget', name, ...paging });
  return warnings.reduce(withGap, listingOf({ data: { rows: items, faults }, asOf }, 'Bitget', name));
}

/** Every page of a route for one scope, as one part of a listing. */
export function pagedPart<Item extends { id: string }>(
  session: Session,
  scope: Scope,
  route: PagedRoute<Item>,
): Part<Item> {
  const name = `${CATEGORY_NAMES[scope.category]} ${route.name}`;
  const queries = route.queries.map((query) => ({ ...scopeParams(scope), ...query }));
  return { name: route.name, load: () => readPages(session, scope.mode, { ...route, name, queries }) };
}
