import { CodedError } from '@marketglass/core/errors';
import type { Listing } from '@marketglass/markets/listing';

/** For what every market has, such as a price. An empty list of those is a fault, not an answer. */
export function requireRows<Item>(listing: Listing<Item>, name: string): Listing<Item> {
  if (listing.items.length > 0) return listing;
  const cause = listing.warnings.join(' ') || 'Try again, or check that the market is trading.';
  throw new CodedError('bad_reply', `BTSE sent no ${name}. ${cause}`);
}
