import { isoTime } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import type { Params } from '@marketglass/gate/client';
import { identifier } from '@marketglass/gate/reply-fields';
import type { Listing, Part } from '@marketglass/markets/listing';
import { z } from 'zod';
import { CATEGORY_NAMES, isFutures } from '../categories.ts';
import { listOf } from '../fields.ts';
import type { Scope } from './scopes.ts';
import type { Session } from './session.ts';

const PAGE_ROWS = 100;
const MAX_PAGES = 30;

/** Newest first. Without `next`, the page after it starts below the last row's id. */
export interface Page<Item> {
  items: Item[];
  next?: string | null | undefined;
  hasMore?: boolean | null | undefined;
}

export const pageMark = z.union([identifier, z.literal('')]).nullish();

export const barePage = <Item>(row: z.ZodType<Item>) => z.array(row).transform((items): Page<Item> => ({ items }));

export const futuresPage = <Item>(row: z.ZodType<Item>) =>
  z
    .object({ entrustedList: listOf(row), endId: pageMark })
    .transform((data): Page<Item> => ({ items: data.entrustedList, next: data.endId }));

export const unifiedPage = <Item>(row: z.ZodType<Item>) =>
  z
    .object({ list: listOf(row), cursor: pageMark })
    .transform((data): Page<Item> => ({ items: data.list, next: data.cursor }));

export interface PagedRoute<Item> {
  name: string;
  endpoint: Endpoint<Page<Item>>;
  /** Each is paged to its end in turn. */
  queries: Params[];
  timeOf(item: Item): number | null;
}

export function scopeParams({ mode, category }: Scope): Params {
  return mode === 'unified' ? { category } : { productType: isFutures(category) ? category : undefined };
}

/** Every page of a route. Where paging stalls or runs too long, the listing says how far back it is whole. */
export function pagedPart<Item extends { id: string }>(
  session: Session,
  scope: Scope,
  { name, endpoint, queries, timeOf }: PagedRoute<Item>,
): Part<Item> {
  async function load(): Promise<Listing<Item>> {
    const found = new Map<string, Item>();
    let asOf = session.now();
    let fullPages = 0;
    const cutShort = (cause: string): Listing<Item> => {
      const oldest = Math.min(asOf, ...[...found.values()].map((item) => timeOf(item) ?? Infinity));
      const lack = `${CATEGORY_NAMES[scope.category]} ${name} from before ${isoTime(oldest)} may be missing`;
      return { items: [...found.values()], asOf, complete: false, warnings: [`${lack}: ${cause}`] };
    };
    for (const query of queries) {
      for (let from: string | undefined, hasMore = true; hasMore; ) {
        const place = { [scope.mode === 'unified' ? 'cursor' : 'idLessThan']: from };
        const answer = await session.read(endpoint, { ...scopeParams(scope), ...query, limit: PAGE_ROWS, ...place });
        const { items, next } = answer.data;
        const before = found.size;
        for (const item of items) found.set(item.id, item);
        asOf = Math.min(asOf, answer.asOf);
        hasMore = answer.data.hasMore ?? items.length >= PAGE_ROWS;
        const isStuck = found.size === before && (hasMore || (from !== undefined && items.length > 1));
        if (isStuck) return cutShort('Bitget repeated a page. Try again.');
        if (hasMore && ++fullPages >= MAX_PAGES) {
          return cutShort(`one call reads at most ${MAX_PAGES * PAGE_ROWS}. Narrow it to get the rest.`);
        }
        from = next || items.at(-1)?.id;
      }
    }
    return { items: [...found.values()], asOf, complete: true, warnings: [] };
  }
  return { name, load };
}
