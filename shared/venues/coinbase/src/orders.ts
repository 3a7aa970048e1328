import { uniqueBy } from '@marketglass/core/collections';
import { gather, type Listing } from '@marketglass/markets/listing';
import type { Market } from '@marketglass/markets/model/market';
import { blankOrder, type Order, type OrderFilter } from '@marketglass/markets/model/order';
import * as api from './api.ts';
import { convertRows } from './market-rows.ts';
import { inBase } from './markets.ts';
import { readPages } from './paging.ts';
import type { OrderRow } from './replies.ts';
import type { Session } from './session.ts';

/** Coinbase refuses OPEN together with another status. An order that is listed twice keeps the later of these. */
const WAITING_STATUSES = ['PENDING', 'QUEUED', 'OPEN'];

/** By the key of `order_configuration`, without its time in force. */
const TYPES = new Map([
  ['market_market', 'market'],
  ['limit_limit', 'limit'],
  ['sor_limit', 'limit'],
  ['stop_limit_stop_limit', 'stop_limit'],
  ['trigger_bracket', 'oco'],
  ['twap_limit', 'twap'],
  ['scaled_limit', 'scaled'],
]);

function typeOf({ order_configuration: terms, side }: OrderRow): string | null {
  if (!terms) return null;
  const takesProfit = terms.stop_direction === `STOP_DIRECTION_STOP_${side === 'sell' ? 'UP' : 'DOWN'}`;
  if (takesProfit) return 'take_profit_limit';
  return TYPES.get(terms.kind.replace(/_(gtc|gtd|ioc|fok)$/, '')) ?? `unknown_${terms.kind}`;
}

function statusOf({ status, filled_size }: OrderRow): string {
  if (!WAITING_STATUSES.includes(status.toUpperCase())) return `unknown_${status}`;
  return filled_size ? 'partially_filled' : 'open';
}

function toOrder(row: OrderRow, market: Market | undefined): Order {
  const terms = row.order_configuration;
  // An attached bracket protects nothing until its entry has filled, and is then an order of its own.
  const attached = row.attached_order_configuration;
  return {
    ...blankOrder,
    id: row.order_id,
    clientId: row.client_order_id,
    symbol: row.product_id,
    market: market?.market ?? null,
    side: row.side,
    type: typeOf(row),
    status: statusOf(row),
    price: terms?.limit_price ?? null,
    triggerPrice: terms?.stop_price ?? null,
    stopLegPrice: terms?.stop_trigger_price ?? null,
    hasTriggered: row.trigger_status === 'STOP_TRIGGERED',
    averagePrice: row.average_filled_price,
    quantity: inBase(terms?.base_size ?? null, market),
    quoteQuantity: terms?.base_size ? null : (terms?.quote_size ?? null),
    filled: inBase(row.filled_size, market),
    fee: row.total_fees,
    createdAt: row.created_time,
    extra: {
      ...(row.status !== 'open' && { venue_status: row.status }),
      ...(attached && { take_profit: attached.limit_price, stop_loss: attached.stop_trigger_price }),
    },
  };
}

export async function readOrders(session: Session, filter: OrderFilter): Promise<Listing<Order>> {
  const keyOf = (row: OrderRow) => row.order_id;
  const rows = await gather(
    WAITING_STATUSES.map((status) => {
      const name = `${status} orders`;
      const params = { order_status: status, limit: 1000 };
      return { name, load: () => readPages(session, { name, endpoint: api.orders, params, keyOf }) };
    }),
  );
  return convertRows(session, { ...rows, items: uniqueBy(rows.items, keyOf) }, filter, toOrder);
}
