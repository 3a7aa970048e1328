import { lettersOf, readSpelling, type Spelling, unknownMarket } from '@marketglass/candles/sources/symbols';
import { asValue } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { gather, type Listing, withGap } from '@marketglass/exchange/listing';
import type { OrderFilter } from '@marketglass/exchange/model/order';
import type { Account } from './account.ts';
import { listMarkets, type Market, PRODUCT_NAMES, type Product, productOf } from './markets.ts';

interface OnMarket {
  symbol: string;
  market: string | null;
}

/** The markets that a filter means. */
export interface Selection {
  products: Product[];
  /** Those of a product that BTSE lists. Empty with no symbol, or when the list could not be had. */
  listed(product: Product): Market[];
  listFailure?: CodedError | undefined;
  /** The `symbol` parameter of a request, when only one market is meant. */
  onlySymbol(product: Product): string | undefined;
  /** Keeps the rows of these markets. A symbol that BTSE does not know is an error, never an empty list. */
  narrow<Item extends OnMarket>(listing: Listing<Item>): Listing<Item>;
}

const OWN_SPOT_SPELLING = /^\w+-[A-Z]+$/;
const SCALED_SYMBOL = /^([KMB]_|10*[KM][A-Z]{2})/;

/** Goes by the symbol too, since a market with orders may be newer than the list or no longer on it. */
function means({ pair, expiry, kind }: Spelling, { symbol, market }: OnMarket, listed: Market | undefined): boolean {
  const isOfTerm = expiry ? symbol.includes(expiry) : kind !== 'futures' || market === 'perpetual';
  const [stem = '', tail = ''] = symbol.replace(/PFC$/, '').split('-');
  const quoteCoin = listed?.quote ?? (market === 'spot' ? tail : 'USDT');
  return (
    isOfTerm && [stem, listed?.base ?? stem].some((base) => [base, base + quoteCoin].map(lettersOf).includes(pair))
  );
}

function productsOf({ symbol, market }: OrderFilter): Product[] {
  const spelling = symbol === undefined ? undefined : readSpelling(symbol, market);
  const only = market ?? spelling?.kind ?? (OWN_SPOT_SPELLING.test(spelling?.whole ?? '') ? 'spot' : undefined);
  return only ? [only] : ['spot', 'futures'];
}

export async function select(account: Account, filter: OrderFilter): Promise<Selection> {
  const { symbol } = filter;
  const products = productsOf(filter);
  if (symbol === undefined) return { products, listed: () => [], onlySymbol: () => undefined, narrow: (all) => all };

  const spelling = readSpelling(symbol);
  const loaded = await listMarkets(account).catch(asValue);
  const listFailure = loaded instanceof CodedError ? loaded : undefined;
  const all = loaded instanceof CodedError ? [] : loaded;
  const bySymbol = new Map(all.map((market) => [market.symbol, market]));
  const isMeant = (item: OnMarket) =>
    products.includes(productOf(item)) && means(spelling, item, bySymbol.get(item.symbol));
  const meant = all.filter(isMeant);
  const listed = (product: Product) => meant.filter((market) => productOf(market) === product);
  return {
    products,
    listed,
    listFailure,
    onlySymbol: (product) => (listed(product).length === 1 ? listed(product)[0]?.symbol : undefined),
    narrow(listing) {
      const narrowed = { ...listing, items: listing.items.filter(isMeant) };
      if (narrowed.items.length > 0 || meant.length > 0) return narrowed;
      if (!listFailure) throw unknownMarket('BTSE', symbol, filter.market);
      const doubt = `No row matches ${quote(symbol, 40)}, and BTSE's market list could not be read to check that spelling`;
      return withGap(narrowed, `${doubt}: ${listFailure.message}`);
    },
  };
}

/** Loads each product that the filter needs, and names one that fails. `name` is plural, as in "orders". */
export async function gatherSelected<Item extends OnMarket>(
  account: Account,
  filter: OrderFilter,
  name: string,
  load: (product: Product, selection: Selection) => Promise<Listing<Item>>,
): Promise<Listing<Item>> {
  const selection = await select(account, filter);
  const parts = selection.products.map((product) => ({
    name: `${PRODUCT_NAMES[product]} ${name}`,
    load: () => load(product, selection),
  }));
  const listing = selection.narrow(await gather(parts));
  const scaled = listing.items.find(({ symbol }) => SCALED_SYMBOL.test(symbol));
  if (!scaled) return listing;
  const note = `Markets such as ${quote(scaled.symbol, 40)} trade in lots of many coins; their figures are for one lot.`;
  return { ...listing, warnings: [...listing.warnings, note] };
}
