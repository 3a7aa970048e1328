import { isoTime } from '@marketglass/core/time';
import type { Listing } from '@marketglass/exchange/listing';
import type { Order } from '@marketglass/exchange/model/order';
import { type PageRequest, pageByPosition, pageOutput } from '@marketglass/toolkit/paging';
import { type Row, tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';

export const ordersOutput = z.object({ orders: tableSchema, ...pageOutput });

/** The columns that every venue's orders share, then the venue's own. */
export function orderRow(order: Order): Row {
  return {
    id: order.id,
    client_id: order.clientId,
    symbol: order.symbol,
    market: order.market,
    side: order.side,
    type: order.type,
    status: order.status,
    price: order.price,
    trigger_price: order.triggerPrice,
    average_price: order.averagePrice,
    quantity: order.quantity,
    quote_quantity: order.quoteQuantity,
    filled: order.filled,
    fee: order.fee,
    created_at: order.createdAt === null ? null : isoTime(order.createdAt),
    filled_at: order.filledAt === null ? null : isoTime(order.filledAt),
    ...order.extra,
  };
}

/** Oldest first, so that an order placed between two pages is still to come. */
export function presentOrders(listing: Listing<Order>, request: PageRequest): z.input<typeof ordersOutput> {
  const { table, ...page } = pageByPosition(listing.items, request, {
    toRow: orderRow,
    positionOf: (order) => [order.createdAt ?? 0, `${order.id} ${order.market}`],
  });
  const { complete, warnings, asOf } = listing;
  return { orders: table, ...page, complete, warnings, as_of: isoTime(asOf) };
}
