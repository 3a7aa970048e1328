import { isoOrNull } from '@marketglass/core/time';
import type { Listing } from '@marketglass/markets/listing';
import type { Fill } from '@marketglass/markets/model/fill';
import { type PageRequest, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { type ListingLayout, presentListing } from './listing.ts';

export const fillsOutput = z.object({ fills: tableSchema, ...pageOutput });

/** Newest first. */
export const fillLayout: ListingLayout<Fill> = {
  toRow: (fill) => ({
    id: fill.id,
    order_id: fill.orderId,
    time: isoOrNull(fill.time),
    symbol: fill.symbol,
    market: fill.market,
    side: fill.side,
    price: fill.price,
    quantity: fill.quantity,
    fee: fill.fee,
    fee_currency: fill.feeCurrency,
    realized_pnl: fill.realizedPnl,
    ...fill.extra,
  }),
  positionOf: ({ time, id, orderId, market }) => [-time, `${id} ${orderId} ${market}`],
};

export function presentFills(listing: Listing<Fill>, request: PageRequest): z.input<typeof fillsOutput> {
  return presentListing('fills', listing, request, fillLayout);
}
