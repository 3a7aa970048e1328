import type { Runtime } from '@marketglass/core/runtime';
import { gather, type Listing, wholeListing } from '@marketglass/markets/listing';
import type { Market, MarketKind } from '@marketglass/markets/model/market';
import { findListed } from '@marketglass/markets/symbols';
import { futures, futuresClient, spot, spotClient } from './api.ts';

async function readMarkets(runtime: Runtime, kind: MarketKind): Promise<Listing<Market>> {
  // The permission sets are most of the spot list's size.
  const { data, asOf } = await (kind === 'spot'
    ? spotClient(runtime).read(spot.markets, { showPermissionSets: false })
    : futuresClient(runtime).read(futures.markets));
  return wholeListing(data.symbols, asOf);
}

export function listMarkets(runtime: Runtime, only?: MarketKind): Promise<Listing<Market>> {
  const kinds: MarketKind[] = only ? [only] : ['spot', 'futures'];
  return gather(kinds.map((kind) => ({ name: `Binance's ${kind} markets`, load: () => readMarkets(runtime, kind) })));
}

export function findMarket(runtime: Runtime, symbol: string, kind?: MarketKind): Promise<Market> {
  const lists = {
    venue: 'Binance',
    spot: async () => (await readMarkets(runtime, 'spot')).items,
    futures: async () => (await readMarkets(runtime, 'futures')).items,
  };
  return findListed(lists, symbol, kind);
}
