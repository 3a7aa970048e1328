import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Answer, VenueClient } from '@marketglass/gate/client';
import { gather, type Listing, wholeListing } from '@marketglass/markets/listing';
import type { MarketKind } from '@marketglass/markets/model/market';
import { findListed } from '@marketglass/markets/symbols';
import { type BitgetMarket, marketLists } from './markets.ts';

export function findMarket(client: VenueClient, symbol: string, kind?: MarketKind): Promise<BitgetMarket> {
  return findListed(marketLists(client), symbol, kind);
}

/** The row of one market, in a reply that may hold those of others. */
export function rowOf<Row extends { symbol: string }>({ data, asOf }: Answer<Row[]>, { symbol }: BitgetMarket) {
  const row = data.find((candidate) => candidate.symbol === symbol);
  if (!row) throw new CodedError('not_found', `Bitget sent nothing for ${symbol}. The market may be suspended.`);
  return { data: row, asOf };
}

interface SymbolReader<Item> {
  /** Starts a sentence: "Prices". */
  what: string;
  kind: MarketKind | undefined;
  read(market: BitgetMarket): Promise<Answer<Item>>;
}

/** One item for each market named, in the order asked for. A symbol that fails is named and the others are kept. */
export async function readEachSymbol<Item>(
  client: VenueClient,
  symbols: readonly string[],
  { what, kind, read }: SymbolReader<Item>,
): Promise<Listing<Item>> {
  const listing = await gather(
    symbols.map((symbol) => ({
      name: `${what} of ${quote(symbol, 40)}`,
      async load() {
        const market = await findMarket(client, symbol, kind);
        const { data, asOf } = await read(market);
        return wholeListing([[`${market.symbol} ${market.market}`, data] as const], asOf);
      },
    })),
  );
  return { ...listing, items: [...new Map(listing.items).values()] };
}
