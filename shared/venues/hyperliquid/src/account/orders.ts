import { groupBy, uniqueBy } from '@marketglass/core/collections';
import { subtract } from '@marketglass/core/decimal';
import { wordFor } from '@marketglass/gate/reply-fields';
import { gather, type Listing, wholeListing, withGap } from '@marketglass/markets/listing';
import { blankOrder, type OpenOrderFilter, type Order } from '@marketglass/markets/model/order';
import { listingOf } from '@marketglass/markets/row-listing';
import type { Session } from '../address.ts';
import { orders, twaps, VENUE } from '../api.ts';
import { gatherDexes, select } from '../market/markets.ts';
import { dexParams, MAIN_DEX, marketOf } from '../market/names.ts';
import type { OrderRow, TwapEvent } from '../replies/account.ts';

const ORDER_TYPES = {
  Limit: 'limit',
  Market: 'market',
  'Stop Market': 'stop_market',
  'Stop Limit': 'stop_limit',
  'Take Profit Market': 'take_profit_market',
  'Take Profit Limit': 'take_profit_limit',
};

function toOrder(row: OrderRow, parentId: string | undefined): Order {
  const type = wordFor(ORDER_TYPES, row.orderType);
  const closesPosition = row.isPositionTpsl && row.sz === 0;
  const filled = closesPosition ? null : subtract(row.origSz, row.sz);
  const ownStatus = filled ? 'partially_filled' : 'open';
  return {
    ...blankOrder,
    id: row.oid,
    clientId: row.cloid,
    symbol: row.coin,
    market: marketOf(row.coin),
    side: row.side,
    type,
    // A stop that is attached to a resting order waits for that to fill, and covers no position that is open already.
    status: parentId ? 'pending' : ownStatus,
    // A market order's limit is only a bound on slippage.
    price: type.endsWith('market') ? null : row.limitPx,
    triggerPrice: row.triggerPx,
    quantity: closesPosition ? null : row.origSz,
    filled,
    createdAt: row.timestamp,
    reduceOnly: row.reduceOnly,
    closesPosition,
    hasTriggered: !row.isTrigger && /^(stop|take_profit)/.test(type),
    ...(parentId && { extra: { parent_id: parentId } }),
  };
}

/** An attached order may be listed under its parent, on its own, or both. */
async function readDexOrders({ client, user }: Session, dex: string): Promise<Listing<Order>> {
  const listing = listingOf(await client.read(orders, { user, ...dexParams(dex) }), VENUE, 'orders');
  const parentOf = new Map(listing.items.flatMap(({ oid, children }) => children.map((child) => [child.oid, oid])));
  const rows = uniqueBy([...listing.items.flatMap(({ children }) => children), ...listing.items], ({ oid }) => oid);
  const mayHaveLostParent = (row: OrderRow) =>
    !listing.complete && row.isTrigger && row.reduceOnly && !row.isPositionTpsl && !parentOf.has(row.oid);
  const items = rows.map((row) => ({
    ...toOrder(row, parentOf.get(row.oid)),
    ...(mayHaveLostParent(row) && { status: 'unknown_status' }),
  }));
  if (!rows.some(mayHaveLostParent)) return { ...listing, items };
  return withGap(
    { ...listing, items },
    'The status of a stop is unknown where it may wait for an order that is missing.',
  );
}

const TWAP_STATUSES = { activated: 'open', waitingForTrigger: 'open' };
const TWAP_ENDINGS = ['finished', 'terminated', 'stopped', 'error'];

/** TWAPs are numbered apart from orders, and old ones not at all. */
const twapIdOf = ({ twapId, state }: TwapEvent) => `twap-${twapId ?? `${state.coin}-${state.timestamp}`}`;

/** The history has a row for each change of status, and says nothing of a running TWAP's progress. */
async function readTwaps({ client, user }: Session): Promise<Listing<Order>> {
  const { data, asOf } = await client.readHistory(twaps, { user });
  const items = [...groupBy(data, twapIdOf)].flatMap(([id, events]): Order[] => {
    if (events.some(({ status }) => TWAP_ENDINGS.includes(status))) return [];
    const { state, status } = events.reduce((latest, event) => (event.time > latest.time ? event : latest));
    const order = {
      ...blankOrder,
      id,
      symbol: state.coin,
      market: marketOf(state.coin),
      side: state.side,
      type: 'twap',
      status: wordFor(TWAP_STATUSES, status),
      triggerPrice: status === 'waitingForTrigger' ? (state.trigger?.px ?? null) : null,
      quantity: state.sz,
      createdAt: state.timestamp,
      reduceOnly: state.reduceOnly,
    };
    return [order];
  });
  return wholeListing(items, asOf);
}

export async function listOpenOrders(session: Session, filter: OpenOrderFilter): Promise<Listing<Order>> {
  const { dexes, hasSpot, has } = await select(session.client, filter);
  // Spot orders come with those of the main dex.
  const only = dexes && [...new Set(hasSpot ? [MAIN_DEX, ...dexes] : dexes)];
  const listing = await gather([
    { name: 'Orders', load: () => gatherDexes(session.client, 'orders', (dex) => readDexOrders(session, dex), only) },
    ...(filter.needsOnlyStops ? [] : [{ name: 'TWAP orders', load: () => readTwaps(session) }]),
  ]);
  const wanted = listing.items.filter(({ symbol }) => has(symbol));
  return { ...listing, items: uniqueBy(wanted, ({ id }) => id) };
}
