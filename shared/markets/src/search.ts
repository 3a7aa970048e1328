import type { Markets } from './capabilities.ts';
import type { Listing } from './listing.ts';
import type { Market, MarketKind } from './model/market.ts';
import { readSpelling } from './spelling.ts';
import { lettersOf, matchEveryMarket } from './symbols.ts';

export interface Match<Listed extends Market> {
  listed: Listed;
  /** Whether the query names the market, rather than being part of its name. */
  isExact: boolean;
}

/** Finds the markets that the query names or is part of. An empty query finds every market. */
export async function searchMarkets<Listed extends Market>(
  venueName: string,
  source: Markets<Listed>,
  query = '',
  kind?: MarketKind,
): Promise<Listing<Match<Listed>>> {
  const spelling = readSpelling(venueName, query, kind);
  const listing = await source.markets(spelling.kind);
  const exact = new Set(matchEveryMarket(spelling, listing.items));
  const part = spelling.expiry ?? lettersOf(spelling.pair);
  const hasPart = ({ symbol, base, quote }: Market) => `${symbol} ${base}${quote}`.toUpperCase().includes(part);
  const items = listing.items
    .filter((listed) => exact.has(listed) || hasPart(listed))
    .map((listed) => ({ listed, isExact: exact.has(listed) }));
  return { ...listing, items };
}
