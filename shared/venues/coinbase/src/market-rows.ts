import { expectedFailure } from '@marketglass/core/call-scope';
import { type Listing, mapListing, withGap } from '@marketglass/markets/listing';
import type { Market, MarketKind } from '@marketglass/markets/model/market';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { describeUnsized } from '@marketglass/markets/portfolio/wording';
import { readSpelling } from '@marketglass/markets/spelling';
import { matchEveryMarket, unknownMarket } from '@marketglass/markets/symbols';
import { isInternational, kindOf, listMarkets, readMarkets } from './markets.ts';
import type { Session } from './session.ts';

/** A pair's symbol states its coins. An expired contract has the terms of any listed one with the same code. */
export function marketOf(symbol: string, contracts: readonly Market[]): Market | undefined {
  const [code = '', quote = ''] = symbol.split('-');
  if (kindOf(symbol) === 'spot') {
    return { symbol, market: 'spot', base: code, quote, settle: null, contractSize: 1, listedAt: null };
  }
  const listed = contracts.find((contract) => contract.symbol === symbol);
  if (listed || isInternational(symbol)) return listed;
  const sibling = contracts.find((contract) => contract.symbol.startsWith(`${code}-`));
  return sibling && { ...sibling, symbol, expiresAt: Date.parse(`${quote} UTC`) || null };
}

interface Placed<Row> {
  row: Row;
  market: Market | undefined;
}

/** Rows whose market is not known are kept, since the filter may mean them. */
export async function keepNamed<Row extends { product_id: string }>(
  session: Session,
  listing: Listing<Placed<Row>>,
  symbol: string,
  kind: MarketKind | undefined,
): Promise<Listing<Placed<Row>>> {
  const spelling = readSpelling('Coinbase', symbol, kind);
  const own = listing.items.filter(({ row }) => row.product_id === spelling.whole);
  if (own.length > 0) return { ...listing, items: own };
  const isNamed = (markets: Market[]) => matchEveryMarket(spelling, markets).length > 0;
  if (!isNamed(listing.items.flatMap(({ market }) => market ?? []))) {
    const listed = await listMarkets(session, spelling.kind);
    if (isNamed(listed.items)) {
      const isOwnSymbol = listed.items.some((market) => market.symbol === spelling.whole);
      if (isOwnSymbol) return { ...listing, items: [] };
    } else if (!listed.complete) return withGap({ ...listing, items: [] }, listed.warnings.join(' '));
    else if (listing.complete) throw unknownMarket('Coinbase', symbol, kind);
  }
  return {
    ...listing,
    items: listing.items.filter(({ market }) => (market ? isNamed([market]) : spelling.kind !== 'spot')),
  };
}

/** Converts the rows that pass the filter, each with its market. The futures list is read only if a row needs it. */
export async function convertRows<Row extends { product_id: string }, Item>(
  session: Session,
  rows: Listing<Row>,
  { symbol, market: kind }: OrderFilter,
  convert: (row: Row, market: Market | undefined) => Item,
): Promise<Listing<Item>> {
  const ofKind = rows.items.filter(({ product_id }) => !kind || kindOf(product_id) === kind);
  const symbols = [...new Set(ofKind.map(({ product_id }) => product_id))];
  const needsContracts = symbols.some((name) => kindOf(name) === 'futures');
  const list = needsContracts ? await readMarkets(session, 'futures').catch(expectedFailure) : undefined;
  const contracts = list && 'items' in list ? list.items : [];
  const markets = new Map(symbols.map((name) => [name, marketOf(name, contracts)]));
  const placed = { ...rows, items: ofKind.map((row) => ({ row, market: markets.get(row.product_id) })) };
  const kept = symbol ? await keepNamed(session, placed, symbol, kind) : placed;
  const listing = mapListing(kept, ({ row, market }) => convert(row, market));
  const unsized = new Set(kept.items.filter(({ market }) => !market?.contractSize).map(({ row }) => row.product_id));
  if (unsized.size === 0) return listing;
  return withGap(listing, describeUnsized([...unsized], list instanceof Error ? list : undefined));
}
