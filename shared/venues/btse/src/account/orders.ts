import { expectedFailure } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Params } from '@marketglass/gate/client';
import { type Listing, mapListing, wholeListing } from '@marketglass/markets/listing';
import type { Order, OrderFilter } from '@marketglass/markets/model/order';
import { listingOf } from '@marketglass/markets/row-listing';
import { openOrders, order } from '../endpoints.ts';
import { OrderNotFound } from '../failures.ts';
import { type Product, withContractSizes } from '../market/markets.ts';
import { gatherSelected } from '../market/selection.ts';
import type { Session } from '../session.ts';
import { fromFuturesOrder, fromSpotOrder } from './order-mapping.ts';

async function readOrders(session: Session, routes: typeof openOrders, product: Product, params?: Params) {
  if (product === 'spot') {
    return mapListing(listingOf(await session.read(routes.spot, params), 'BTSE', 'spot orders'), fromSpotOrder);
  }
  const rows = listingOf(await session.read(routes.futures, params), 'BTSE', 'futures orders');
  return mapListing(await withContractSizes(session, rows), fromFuturesOrder);
}

/** Always asks for every market, so that calls with different symbols share one request. */
export function listOpenOrders(session: Session, filter: OrderFilter): Promise<Listing<Order>> {
  return gatherSelected(session, filter, 'orders', async (product) => {
    const listing = await readOrders(session, openOrders, product);
    // BTSE goes on listing an order for a moment after it has filled.
    const items = uniqueBy(listing.items, ({ id }) => id).filter(({ status }) => status !== 'filled');
    return { ...listing, items };
  });
}

export type OrderKey = { orderID: string } | { clOrderID: string };

export async function findOrder(session: Session, key: OrderKey, market?: Product): Promise<Listing<Order>> {
  const wanted = 'orderID' in key ? key.orderID : key.clOrderID;
  const isWanted = ({ id, clientId }: Order) =>
    ('orderID' in key ? id : clientId)?.toLowerCase() === wanted.toLowerCase();
  let failure: CodedError | undefined;
  const listing = await gatherSelected(session, { market }, 'orders', async (product) => {
    const found = await readOrders(session, order, product, key).catch((error: unknown) => {
      if (error instanceof OrderNotFound) return wholeListing<Order>([], session.now());
      failure = expectedFailure(error);
      throw failure;
    });
    const items = found.items.filter(({ status }) => status !== 'not_found');
    if (items.every(isWanted)) return { ...found, items };
    throw new CodedError('bad_reply', 'BTSE answered with another order than the one asked for. Try again.');
  });
  // An order id is unique, so once it is found the other product no longer matters.
  if ('orderID' in key && listing.items.some(({ filled }) => filled !== null)) {
    return wholeListing(listing.items, listing.asOf);
  }
  if (listing.items.length > 0) return listing;
  if (!listing.complete) {
    const problem = `The order ${quote(wanted, 80)} was not found, but it may exist.`;
    throw new CodedError(failure?.code ?? 'bad_reply', `${problem} ${listing.warnings.join(' ')}`, failure);
  }
  const advice = 'It forgets a cancelled order after 30 minutes; fills stay in btse_get_trade_history.';
  throw new CodedError('not_found', `BTSE has no order ${quote(wanted, 80)}. ${advice}`);
}
