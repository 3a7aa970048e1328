import { expectedFailure } from '@marketglass/core/call-scope';
import { uniqueBy } from '@marketglass/core/collections';
import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { Params } from '@marketglass/gate/client';
import { type Listing, mapListing, wholeListing } from '@marketglass/markets/listing';
import type { OrderFilter } from '@marketglass/markets/model/order';
import type { Account } from './account.ts';
import { openOrders, order } from './endpoints.ts';
import { OrderNotFound } from './failures.ts';
import { type Product, withContractSizes } from './markets.ts';
import { type BtseOrder, fromFuturesOrder, fromSpotOrder } from './order-mapping.ts';
import { listingOf } from './rows.ts';
import { gatherSelected } from './selection.ts';

async function readOrders(account: Account, routes: typeof openOrders, product: Product, params?: Params) {
  if (product === 'spot') {
    return mapListing(listingOf(await account.read(routes.spot, params), 'spot orders'), fromSpotOrder);
  }
  const rows = listingOf(await account.read(routes.futures, params), 'futures orders');
  return mapListing(await withContractSizes(account, rows), fromFuturesOrder);
}

/** Always asks for every market, so that calls with different symbols share one request. */
export function listOpenOrders(account: Account, filter: OrderFilter): Promise<Listing<BtseOrder>> {
  return gatherSelected(account, filter, 'orders', async (product) => {
    const listing = await readOrders(account, openOrders, product);
    // BTSE goes on listing an order for a moment after it has filled.
    const items = uniqueBy(listing.items, ({ id }) => id).filter(({ status }) => status !== 'filled');
    return { ...listing, items };
  });
}

export type OrderKey = { orderID: string } | { clOrderID: string };

export async function findOrder(account: Account, key: OrderKey, market?: Product): Promise<Listing<BtseOrder>> {
  const wanted = 'orderID' in key ? key.orderID : key.clOrderID;
  const isWanted = ({ id, clientId }: BtseOrder) =>
    ('orderID' in key ? id : clientId)?.toLowerCase() === wanted.toLowerCase();
  let failure: CodedError | undefined;
  const listing = await gatherSelected(account, { market }, 'orders', async (product) => {
    const found = await readOrders(account, order, product, key).catch((error: unknown) => {
      if (error instanceof OrderNotFound) return wholeListing<BtseOrder>([], account.now());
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
    const doubt = `The order ${quote(wanted, 80)} was not found, but it may exist.`;
    throw new CodedError(failure?.code ?? 'bad_reply', `${doubt} ${listing.warnings.join(' ')}`, failure);
  }
  const advice = 'It forgets a cancelled order after 30 minutes; fills stay in btse_get_trade_history.';
  throw new CodedError('not_found', `BTSE has no order ${quote(wanted, 80)}. ${advice}`);
}
