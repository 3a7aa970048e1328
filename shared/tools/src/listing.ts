import { isoTime } from '@marketglass/core/time';
import type { Listing } from '@marketglass/markets/listing';
import { type PageRequest, type Position, pageByPosition } from '@marketglass/toolkit/paging';
import type { Row } from '@marketglass/toolkit/table';

export interface ListingLayout<Item> {
  toRow(item: Item): Row;
  positionOf(item: Item): Position;
  maxCharacters?: number;
}

/** One page of a listing, as a table under `key`, with the listing's `complete`, `warnings` and `as_of`. */
export function presentListing<Key extends string, Item>(
  key: Key,
  listing: Listing<Item>,
  request: PageRequest,
  layout: ListingLayout<Item>,
) {
  const { table, ...page } = pageByPosition(listing.items, request, layout);
  const { complete, warnings, asOf } = listing;
  return { ...({ [key]: table } as Record<Key, typeof table>), ...page, complete, warnings, as_of: isoTime(asOf) };
}
