import type { Timing } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import type { Tickers } from '@marketglass/markets/capabilities';
import type { Listing } from '@marketglass/markets/listing';
import type { MarketKind } from '@marketglass/markets/model/market';
import type { Order, Side } from '@marketglass/markets/model/order';
import { nameSome } from '@marketglass/markets/portfolio/wording';
import { actingPrice, orderDistancePct } from '@marketglass/markets/risk';
import { nameField } from '@marketglass/toolkit/fields';
import { z } from 'zod';
import { sideRead } from './side-read.ts';

export const orderMatchInput = {
  side: z.enum(['buy', 'sell']).optional(),
  type: nameField.optional().describe('Such as limit, stop or take_profit'),
};

export interface OrderMatch {
  side?: Side;
  type?: string;
}

/** `stop` also means `stop_limit`, `stop_market` and `trailing_stop`, but `limit` means only plain limit orders. */
function isOfType({ type }: Order, wanted: string): boolean {
  return `${type}_`.startsWith(`${wanted}_`) || (wanted === 'stop' && type === 'trailing_stop');
}

/** Venues have types of their own, so a type that matches nothing is answered with those that there are. */
export function matchingOrders(listing: Listing<Order>, { side, type }: OrderMatch): Listing<Order> {
  const wanted = type?.toLowerCase().replace(/[\s-]+/g, '_');
  const ofType = listing.items.filter((order) => !wanted || isOfType(order, wanted));
  const items = ofType.filter((order) => !side || order.side === side);
  const warnings = [...listing.warnings];
  if (ofType.length === 0 && listing.items.length > 0) {
    const types = [...new Set(listing.items.map((order) => order.type))].join(', ');
    warnings.push(`No order has the type ${quote(type, 40)}. The orders' types are: ${types}.`);
  }
  const unsided = side ? ofType.filter((order) => order.side.startsWith('unknown_')).length : 0;
  if (unsided > 0)
    warnings.push(`Orders whose side is not known are left out: ${unsided}. Call without side to see them.`);
  return { ...listing, items, warnings, complete: listing.complete && unsided === 0 };
}

/** Gives the last price of each order's market, in the order of `orders`. */
type PriceReader = (orders: Order[]) => Promise<Listing<number | null>>;

/** A margin order trades on the spot market. */
const bookOf = ({ market }: Pick<Order, 'market'>) => (market === 'margin' ? 'spot' : market);
const kindOf = (order: Order): MarketKind => (bookOf(order) === 'spot' ? 'spot' : 'futures');

/** For a venue that gives all its tickers at once. */
export function pricesFromTickers(account: Tickers): PriceReader {
  return async (orders) => {
    const [kind, ...otherKinds] = new Set(orders.map(kindOf));
    const tickers = await account.tickers(otherKinds.length === 0 ? { market: kind } : {});
    const prices = new Map(tickers.items.map(({ symbol, market, last }) => [`${symbol} ${market}`, last]));
    return { ...tickers, items: orders.map((order) => prices.get(`${order.symbol} ${bookOf(order)}`) ?? null) };
  };
}

const HAS_ENDED = /^(filled|canceled|rejected)$/;

/** Adds the column `distance_pct`. Where a price cannot be had it is null, and a warning says so. */
export async function withDistances(listing: Listing<Order>, readPrices: PriceReader, timing: Timing) {
  const resting = listing.items.filter((order) => !HAS_ENDED.test(order.status) && actingPrice(order) !== null);
  if (resting.length === 0) return listing;
  const { listing: prices, causes } = await sideRead(timing, () => readPrices(resting));
  const distances = new Map(resting.map((order, index) => [order, orderDistancePct(order, prices?.items[index])]));
  const items = listing.items.map(
    (order): Order => ({ ...order, extra: { distance_pct: distances.get(order) ?? null, ...order.extra } }),
  );
  const unpriced = new Set(resting.filter((order) => distances.get(order) === null).map(({ symbol }) => symbol));
  if (unpriced.size === 0) return { ...listing, items };
  const problem = `distance_pct is unknown for ${nameSome([...unpriced])}, for lack of a price.`;
  return { ...listing, items, warnings: [...listing.warnings, [problem, ...causes].join(' ')] };
}
