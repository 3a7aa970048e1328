import { groupBy } from '@marketglass/core/collections';
import { invalidInput } from '@marketglass/core/errors';
import { gather, type Listing, wholeListing } from '@marketglass/markets/listing';
import type { Market, MarketKind } from '@marketglass/markets/model/market';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { readSpelling } from '@marketglass/markets/spelling';
import { findListed, matchEveryMarket, unknownMarket } from '@marketglass/markets/symbols';
import { SPOT_LIST_PARAMS } from '../candle-api.ts';
import { inverse, linear, options, spot } from '../endpoints.ts';
import type { Session } from '../session.ts';
import { type HistoryRoutes, isInverse } from './candles.ts';

/** Each product that lists markets of its own, by the name that messages use. */
export const PRODUCTS = { spot, 'USD-M': linear, 'COIN-M': inverse, options };
export type Product = keyof typeof PRODUCTS;

const LOT_NAME = /^(?<prefix>10{3,}|1M)(?<asset>[A-Z][A-Z\d]*)$/;
const OPTION_SYMBOL = /-\d{6}-[\d.]+-[CP]$/;
const DATED_SYMBOL = /_\d{6}$/;

export function productsOf(kind?: MarketKind): Product[] {
  const derivatives: Product[] = ['USD-M', 'COIN-M', 'options'];
  return kind === 'spot' ? ['spot'] : kind === 'futures' ? derivatives : ['spot', ...derivatives];
}

export function productOf(listed: Market): Product {
  if (listed.market === 'spot') return 'spot';
  if (listed.market === 'option') return 'options';
  return isInverse(listed) ? 'COIN-M' : 'USD-M';
}

/** The type of a product's market, told from its symbol, since an expired contract is no longer listed. */
export function marketTypeOf(product: Product, symbol: string): string {
  if (product === 'spot') return 'spot';
  if (product === 'options') return 'option';
  return DATED_SYMBOL.test(symbol) ? 'future' : 'perpetual';
}

function withLot(listed: Market): Market {
  const { prefix, asset } = LOT_NAME.exec(listed.base)?.groups ?? {};
  return asset ? { ...listed, lot: { asset, size: prefix === '1M' ? 1e6 : Number(prefix) } } : listed;
}

export async function readMarkets(session: Session, product: Product): Promise<Listing<Market>> {
  const { data, asOf } = await session.read(PRODUCTS[product].markets, product === 'spot' ? SPOT_LIST_PARAMS : {});
  return wholeListing(data.symbols.map(withLot), asOf);
}

export function listMarkets(session: Session, products: Product[]): Promise<Listing<Market>> {
  return gather(
    products.map((product) => ({ name: `Binance's ${product} markets`, load: () => readMarkets(session, product) })),
  );
}

/** The one spot or futures market that a symbol means. COIN-M is asked only for what USD-M does not list. */
export async function findMarket(session: Session, symbol: string, kind?: MarketKind): Promise<Market> {
  const spelling = readSpelling('Binance', symbol, kind);
  if (OPTION_SYMBOL.test(spelling.whole))
    throw invalidInput("Binance's options are not read here. Name another market.");
  const itemsOf = async (product: Product) => (await readMarkets(session, product)).items;
  async function futures() {
    const linears = await itemsOf('USD-M');
    return matchEveryMarket(spelling, linears).length > 0 ? linears : [...linears, ...(await itemsOf('COIN-M'))];
  }
  return findListed({ venue: 'Binance', spot: () => itemsOf('spot'), futures }, symbol, kind);
}

/** The products that a filter reaches and, where it names a symbol, the symbols that it means in each. */
export type Selection = Map<Product, string[] | undefined>;

export function selectionOf(markets: Market[]): Selection {
  const groups = [...groupBy(markets, productOf)];
  return new Map(groups.map(([product, listed]) => [product, listed.map(({ symbol }) => symbol)]));
}

export async function select(session: Session, { symbol, market }: OrderFilter): Promise<Selection> {
  if (!symbol) return new Map(productsOf(market).map((product) => [product, undefined]));
  const spelling = readSpelling('Binance', symbol, market);
  const { whole, kind } = spelling;
  // An expired contract has fills though it is no longer listed, so its own symbol is taken as it is.
  if (kind !== 'spot' && OPTION_SYMBOL.test(whole)) return new Map([['options', [whole]]]);
  if (/^[A-Z]+USDT?_\d{6}$/.test(whole)) return new Map([[whole.includes('USD_') ? 'COIN-M' : 'USD-M', [whole]]]);
  const lists = await Promise.all(productsOf(kind).map((product) => readMarkets(session, product)));
  const markets = lists.flatMap(({ items }) => items);
  const matches = matchEveryMarket(spelling, markets);
  if (matches.length === 0) throw unknownMarket('Binance', symbol, kind);
  return selectionOf(matches);
}

export function keepSelected<Row extends { symbol: string }>(listing: Listing<Row>, symbols?: string[]): Listing<Row> {
  return symbols ? { ...listing, items: listing.items.filter(({ symbol }) => symbols.includes(symbol)) } : listing;
}

export function historyRoutesOf(session: Session, listed: Market): HistoryRoutes {
  const routes = listed.market === 'spot' ? spot : isInverse(listed) ? inverse : linear;
  return { ...routes, client: session.clientFor(routes.klines) };
}
