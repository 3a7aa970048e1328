import type { Listing } from '@marketglass/markets/listing';

/** The listing, with the warnings and gaps of others that it was worked out from. */
export function dependingOn<Item>(listing: Listing<Item>, ...others: Listing<unknown>[]): Listing<Item> {
  const all = [listing, ...others];
  const warnings = [...new Set(all.flatMap((each) => each.warnings))];
  return { ...listing, complete: all.every(({ complete }) => complete), warnings };
}

export function keepSelected<Row extends { symbol: string }>(listing: Listing<Row>, symbols?: string[]): Listing<Row> {
  return symbols ? { ...listing, items: listing.items.filter(({ symbol }) => symbols.includes(symbol)) } : listing;
}
