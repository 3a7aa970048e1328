import { expectedFailure } from '@marketglass/core/call-scope';
import { divide, multiply } from '@marketglass/core/decimal';
import { CodedError } from '@marketglass/core/errors';
import { type Listing, mapListing, withGap } from '@marketglass/markets/listing';
import type { Market } from '@marketglass/markets/model/market';
import { type Product, readMarkets } from '../market/markets.ts';
import type { Session } from '../session.ts';

/** An amount of contracts in the base coin and, on COIN-M, in USD. */
export function sizeOf(product: Product, contracts: number, listed: Market | undefined, price: number | null) {
  if (product === 'spot' || product === 'USD-M') return { coins: contracts, usd: null };
  if (!listed?.contractSize) return { coins: null, usd: null };
  const size = multiply(contracts, listed.contractSize);
  return product === 'options' ? { coins: size, usd: null } : { coins: price ? divide(size, price) : null, usd: size };
}

/** BTCUSD of BTCUSD_PERP, and BTC of BTC-260925-90000-C. All contracts of one family have the same size. */
const familyOf = (symbol: string) => symbol.split(/[_-]/)[0];

/** Converts rows with the help of their markets. Where a market cannot be had, the row stays and the gap is named. */
export async function withMarkets<Row extends { symbol: string }, Item>(
  session: Session,
  product: Product,
  listing: Listing<Row>,
  convert: (row: Row, listed: Market | undefined) => Item,
): Promise<Listing<Item>> {
  if (listing.items.length === 0) return { ...listing, items: [] };
  const markets = await readMarkets(session, product).catch(expectedFailure);
  const known = markets instanceof CodedError ? [] : markets.items;
  const byFamily = new Map(known.map((listed) => [familyOf(listed.symbol), listed]));
  const converted = mapListing(listing, (row) => convert(row, byFamily.get(familyOf(row.symbol))));
  const unknown = new Set(listing.items.map(({ symbol }) => symbol).filter((name) => !byFamily.has(familyOf(name))));
  if (unknown.size === 0) return converted;
  const cause = markets instanceof CodedError ? markets.message : 'Binance does not list them.';
  return withGap(converted, `The contract terms of ${[...unknown].join(', ')} are missing. ${cause}`);
}
