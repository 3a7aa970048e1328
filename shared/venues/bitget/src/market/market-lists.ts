import { CodedError } from '@marketglass/core/errors';
import type { VenueClient } from '@marketglass/gate/client';
import { gather, type Listing, wholeListing } from '@marketglass/markets/listing';
import type { MarketKind } from '@marketglass/markets/model/market';
import { readSpelling } from '@marketglass/markets/spelling';
import { matchEveryMarket, unknownMarket } from '@marketglass/markets/symbols';
import { CATEGORY_NAMES, categoriesOf, isFutures } from '../categories.ts';
import { type BitgetMarket, readMarkets } from './markets.ts';

export function listMarkets(client: VenueClient, kind: MarketKind | undefined): Promise<Listing<BitgetMarket>> {
  return gather(
    categoriesOf(kind).map((category) => ({
      name: `${CATEGORY_NAMES[category]} markets`,
      async load() {
        const { data, asOf } = await readMarkets(client, isFutures(category) ? category : undefined);
        return wholeListing(data, asOf);
      },
    })),
  );
}

/** Finds every market that a symbol could mean. BTCUSDT, for example, is both spot and the perpetual. */
export async function matchingMarkets(client: VenueClient, symbol: string, kind: MarketKind | undefined) {
  const spelling = readSpelling('Bitget', symbol, kind);
  const listing = await listMarkets(client, spelling.kind);
  const items = matchEveryMarket(spelling, listing.items);
  if (items.length > 0) return { ...listing, items };
  if (listing.complete) throw unknownMarket('Bitget', symbol, spelling.kind);
  throw new CodedError('venue_unavailable', `The symbol could not be looked up. ${listing.warnings.join(' ')}`);
}
