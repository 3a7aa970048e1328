import { groupBy } from '@marketglass/core/collections';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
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

/** A product and, where a filter names a symbol, the symbols that it means there. */
type Selected = [product: Product, symbols: string[] | undefined];

export function selectionOf(markets: Market[]): Selected[] {
  return [...groupBy(markets, productOf)].map(([product, listed]) => [product, listed.map(({ symbol }) => symbol)]);
}

/** What a filter reaches. It is incomplete if a product's markets could not be searched for the symbol. */
export async function select(session: Session, { symbol, market }: OrderFilter): Promise<Listing<Selected>> {
  const whole = (items: Selected[]) => wholeListing(items, session.now());
  if (!symbol) return whole(productsOf(market).map((product) => [product, undefined]));
  const spelling = readSpelling('Binance', symbol, market);
  const { whole: text, kind } = spelling;
  // An expired contract has fills though it is no longer listed, so its own symbol is taken as it is.
  if (kind !== 'spot' && OPTION_SYMBOL.test(text)) return whole([['options', [text]]]);
  if (/^[A-Z]+USDT?_\d{6}$/.test(text)) return whole([[text.includes('USD_') ? 'COIN-M' : 'USD-M', [text]]]);
  const markets = await listMarkets(session, productsOf(kind));
  const items = selectionOf(matchEveryMarket(spelling, markets.items));
  if (items.length > 0) return { ...markets, items };
  if (markets.complete) throw unknownMarket('Binance', symbol, kind);
  throw new CodedError(
    'venue_unavailable',
    `${quote(symbol, 40)} could not be looked up. ${markets.warnings.join(' ')}`,
  );
}

export function historyRoutesOf(session: Session, listed: Market): HistoryRoutes {
  const routes = listed.market === 'spot' ? spot : isInverse(listed) ? inverse : linear;
  return { ...routes, client: session.clientFor(routes.klines) };
}
