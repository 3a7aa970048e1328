import { quote } from '@marketglass/core/secrets';
import { gather, type Listing, wholeListing, withGap, withNote } from '@marketglass/markets/listing';
import type { Market } from '@marketglass/markets/model/market';
import type { OrderFilter } from '@marketglass/markets/model/order';
import { readSpelling } from '@marketglass/markets/spelling';
import { matchEveryMarket, unknownMarket } from '@marketglass/markets/symbols';
import type { BtseMarket } from '../replies/market-list.ts';
import type { Session } from '../session.ts';
import { PRODUCT_NAMES, type Product, productOf, readKnownMarkets } from './markets.ts';

interface RowOnMarket {
  symbol: string;
  market: string | null;
}

/** The markets that a filter means. */
export interface Selection {
  products: Product[];
  /** Those with a market for the symbol, or all where the list has gaps. It throws if there is none. */
  listedProducts(): Product[];
  /** The spot markets that the symbol means. It throws if the list's gaps may hide them all. */
  spotMarkets(): Listing<BtseMarket>;
  /** The `symbol` parameter of a request, when only one market is meant. */
  onlySymbol(product: Product): string | undefined;
  /** Keeps the rows of these markets. A symbol that BTSE does not know is an error, never an empty list. */
  narrow<Item extends RowOnMarket>(listing: Listing<Item>): Listing<Item>;
}

const OWN_SPOT_SPELLING = /^\w+-[A-Z]+$/;
const SCALED_SYMBOL = /^([KMB]_|10*[KM][A-Z]{2})/;

/** A row may spell BTC-PERP as BTC-PERP-USDT, or by its old name BTCPFC. */
export function shortSymbol({ symbol, market }: RowOnMarket): string {
  return market === 'spot' ? symbol : symbol.replace(/PFC(?=-|$)/, '-PERP').replace(/-USDT$/, '');
}

/** What a row's symbol alone says of its market. Every BTSE contract is quoted in USDT. */
function marketFromSymbol(row: RowOnMarket): Market {
  const symbol = shortSymbol(row);
  const [base = '', tail = ''] = symbol.split('-');
  const terms =
    row.market === 'spot'
      ? { quote: tail, settle: null, contractSize: 1 }
      : { quote: 'USDT', settle: 'USDT', contractSize: null };
  return { symbol, market: row.market ?? 'future', base, ...terms, listedAt: null };
}

function productsOf({ symbol, market }: OrderFilter): Product[] {
  const spelling = symbol === undefined ? undefined : readSpelling('BTSE', symbol, market);
  const only = market ?? spelling?.kind ?? (OWN_SPOT_SPELLING.test(spelling?.whole ?? '') ? 'spot' : undefined);
  return only ? [only] : ['spot', 'futures'];
}

export async function select(session: Session, filter: OrderFilter): Promise<Selection> {
  const { symbol } = filter;
  const products = productsOf(filter);
  const whole = (markets: BtseMarket[]) => wholeListing(markets, session.now());
  if (symbol === undefined) {
    return {
      products,
      listedProducts: () => products,
      spotMarkets: () => whole([]),
      onlySymbol: () => undefined,
      narrow: (all) => all,
    };
  }

  const spelling = readSpelling('BTSE', symbol);
  const { known: all, failure: listFailure } = await readKnownMarkets(session);
  const findMatches = <Listed extends Market>(markets: readonly Listed[]) =>
    matchEveryMarket(
      spelling,
      markets.filter((market) => products.includes(productOf(market))),
    );
  const matches = findMatches(all);
  const listed = (product: Product) => matches.filter((market) => productOf(market) === product);
  return {
    products,
    listedProducts() {
      const found = products.filter((product) => listFailure || listed(product).length > 0);
      if (found.length === 0) throw unknownMarket('BTSE', symbol, filter.market);
      return found;
    },
    spotMarkets() {
      const spot = listed('spot');
      if (listFailure && spot.length === 0) throw listFailure;
      const isBareCoin = spot.some(({ base, baseInSymbol }) => [base, baseInSymbol].includes(spelling.pair));
      if (!listFailure || !isBareCoin) return whole(spot);
      return withGap(whole(spot), `Some spot markets of ${spelling.pair} may be missing: ${listFailure.message}`);
    },
    onlySymbol: (product) => (!listFailure && listed(product).length === 1 ? listed(product)[0]?.symbol : undefined),
    narrow(listing) {
      // A market with rows may be newer than the list, or no longer on it.
      const known = [...all, ...listing.items.map(marketFromSymbol)];
      const symbols = new Set(findMatches(known).map((market) => market.symbol));
      const narrowed = { ...listing, items: listing.items.filter((item) => symbols.has(shortSymbol(item))) };
      if (narrowed.items.length > 0 || matches.length > 0) return narrowed;
      if (!listFailure) throw unknownMarket('BTSE', symbol, filter.market);
      const problem = `No row matches ${quote(symbol, 40)}, and BTSE's market list could not be read to check that spelling`;
      return withGap(narrowed, `${problem}: ${listFailure.message}`);
    },
  };
}

/** Loads each product that the filter needs, and names one that fails. `name` is plural, as in "orders". */
export async function gatherSelected<Item extends RowOnMarket>(
  session: Session,
  filter: OrderFilter,
  name: string,
  load: (product: Product, selection: Selection) => Promise<Listing<Item>>,
): Promise<Listing<Item>> {
  const selection = await select(session, filter);
  const parts = selection.products.map((product) => ({
    name: `${PRODUCT_NAMES[product]} ${name}`,
    load: () => load(product, selection),
  }));
  const listing = selection.narrow(await gather(parts));
  const scaled = listing.items.find(({ symbol }) => SCALED_SYMBOL.test(symbol));
  if (!scaled) return listing;
  const note = `Markets such as ${quote(scaled.symbol, 40)} trade in lots of many coins; their figures are for one lot.`;
  return withNote(listing, note);
}

/** The products that have a market for the symbol. If the market list cannot be read, all that it could mean. */
export async function productsWith(session: Session, symbol: string | undefined): Promise<Product[]> {
  return (await select(session, { symbol })).listedProducts();
}
