import { uniqueBy } from '@marketglass/core/collections';
import { gather, type Listing, withGap } from '@marketglass/markets/listing';
import type { Market, MarketKind } from '@marketglass/markets/model/market';
import type { Ticker } from '@marketglass/markets/model/market-data';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { readSpelling } from '@marketglass/markets/spelling';
import { findInListings, matchEveryMarket, unknownMarket } from '@marketglass/markets/symbols';
import * as futures from './futures/markets.ts';
import { KINDS, type Session } from './session.ts';
import * as spot from './spot/markets.ts';

const PRODUCTS = { spot, futures };
export const PRODUCT_NAMES = { spot: 'Spot', futures: 'Futures' };

const kindOf = ({ market }: Market): MarketKind => (market === 'spot' ? 'spot' : 'futures');

export function listMarkets(session: Session, kinds: readonly MarketKind[]): Promise<Listing<Market>> {
  return gather(
    kinds.map((kind) => ({ name: `${PRODUCT_NAMES[kind]} markets`, load: () => PRODUCTS[kind].readMarkets(session) })),
  );
}

/** The products that a filter could mean. */
function kindsOf({ symbol, market }: OrderFilter): readonly MarketKind[] {
  if (!symbol) return market ? [market] : KINDS;
  const { kind, whole } = readSpelling('Kraken', symbol, market);
  if (kind) return [kind];
  return futures.contractFromSymbol(whole) ? ['futures'] : KINDS;
}

export function findMarket(session: Session, symbol: string, market?: MarketKind): Promise<Market> {
  const kinds = kindsOf({ symbol, market });
  return findInListings(
    'Kraken',
    (kind) => PRODUCTS[kind].readMarkets(session),
    symbol,
    kinds.length === 1 ? kinds[0] : undefined,
  );
}

/** Loads the products that a filter could mean, and keeps the rows on its markets, expired contracts included. */
export async function readFiltered<Item extends { symbol: string }>(
  session: Session,
  filter: OrderFilter,
  load: (kinds: readonly MarketKind[]) => Promise<Listing<Item>>,
): Promise<Listing<Item>> {
  const kinds = kindsOf(filter);
  if (!filter.symbol) return load(kinds);
  const spelling = readSpelling('Kraken', filter.symbol, filter.market);
  const [listing, listed] = await Promise.all([load(kinds), listMarkets(session, kinds)]);
  const symbols = [...new Set(listing.items.map(({ symbol }) => symbol))];
  const markets = [...listed.items, ...symbols.flatMap((symbol) => futures.contractFromSymbol(symbol) ?? [])];
  const named = new Set(matchEveryMarket(spelling, markets).map(({ symbol }) => symbol));
  const items = listing.items.filter(({ symbol }) => named.has(symbol) || symbol === spelling.whole);
  if (symbols.includes(spelling.whole) || named.has(spelling.whole)) return { ...listing, items };
  const known = new Set(markets.map(({ symbol }) => symbol));
  const unlisted = symbols.filter((symbol) => !known.has(symbol)).join(', ');
  if (unlisted) {
    const warning = `Rows on ${unlisted} are left out, since Kraken does not list their coins. Ask for them by name.`;
    return [warning, ...listed.warnings].reduce<Listing<Item>>(withGap, { ...listing, items });
  }
  if (named.size > 0 || !listing.complete) return { ...listing, items };
  if (listed.complete) throw unknownMarket('Kraken', filter.symbol, filter.market);
  return withGap({ ...listing, items }, listed.warnings.join(' '));
}

function readTickers(session: Session, kinds: readonly MarketKind[]): Promise<Listing<Ticker>> {
  return gather(
    kinds.map((kind) => ({ name: `${PRODUCT_NAMES[kind]} tickers`, load: () => PRODUCTS[kind].readTickers(session) })),
  );
}

export async function listTickers(session: Session, filter: OrderFilter & { symbols?: readonly string[] }) {
  if (!filter.symbols) return readFiltered(session, filter, (kinds) => readTickers(session, kinds));
  const found = await Promise.all(filter.symbols.map((symbol) => findMarket(session, symbol, filter.market)));
  const symbols = uniqueBy(found, ({ symbol }) => symbol).map(({ symbol }) => symbol);
  const all = await readTickers(session, [...new Set(found.map(kindOf))]);
  const bySymbol = new Map(all.items.map((ticker) => [ticker.symbol, ticker]));
  const listing = { ...all, items: symbols.flatMap((symbol) => bySymbol.get(symbol) ?? []) };
  const missing = symbols.filter((symbol) => !bySymbol.has(symbol));
  return missing.length > 0 ? withGap(listing, `Kraken sent no ticker for ${missing.join(', ')}.`) : listing;
}

export async function listFundingRates(session: Session, symbols?: readonly string[]) {
  const tickers = await listTickers(session, { market: 'futures', symbols });
  const rates = futures.toFundingRates(tickers);
  const dated = tickers.items.filter(({ market }) => market !== 'perpetual').map(({ symbol }) => symbol);
  return symbols && dated.length > 0 ? withGap(rates, `Kraken has no funding rate for ${dated.join(', ')}.`) : rates;
}
