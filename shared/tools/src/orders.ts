import { isoOrNull } from '@marketglass/core/time';
import type { Listing } from '@marketglass/markets/listing';
import type { Order } from '@marketglass/markets/model/order';
import { type PageRequest, pageOutput } from '@marketglass/toolkit/paging';
import { type Row, tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { type ListingLayout, presentListing } from './listing.ts';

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
    created_at: isoOrNull(order.createdAt),
    filled_at: isoOrNull(order.filledAt),
    ...order.extra,
  };
}

/** Oldest first, so that an order placed between two pages is still to come. */
export const orderLayout: ListingLayout<Order> = {
  toRow: orderRow,
  positionOf: (order) => [order.createdAt ?? 0, `${order.id} ${order.market}`],
};

export function presentOrders(listing: Listing<Order>, request: PageRequest): z.input<typeof ordersOutput> {
  return presentListing('orders', listing, request, orderLayout);
}

/** Newest first. */
export function presentOrderHistory(listing: Listing<Order>, request: PageRequest): z.input<typeof ordersOutput> {
  return presentListing('orders', listing, request, {
    toRow: orderRow,
    positionOf: (order) => [-(order.createdAt ?? 0), `${order.id} ${order.market}`],
  });
}
