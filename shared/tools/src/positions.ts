import type { Listing } from '@marketglass/markets/listing';
import type { Position } from '@marketglass/markets/model/position';
import { type PageRequest, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { type ListingLayout, presentListing } from './listing.ts';

export const positionsOutput = z.object({ positions: tableSchema, ...pageOutput });

export const positionLayout: ListingLayout<Position> = {
  toRow: (position) => ({
    symbol: position.symbol,
    market: position.market,
    side: position.side,
    quantity: position.quantity,
    entry_price: position.entryPrice,
    mark_price: position.markPrice,
    liquidation_price: position.liquidationPrice,
    value: position.value,
    unrealized_pnl: position.unrealizedPnl,
    leverage: position.leverage,
    margin_mode: position.marginMode,
    currency: position.currency,
    ...position.extra,
  }),
  // A venue that holds several positions of one symbol and side tells them apart in one of these columns.
  positionOf: ({ symbol, side, marginMode, currency, extra }) => [
    0,
    [symbol, side, marginMode, currency, extra?.position_id, extra?.exchange, extra?.product].join(' '),
  ],
};

export function presentPositions(listing: Listing<Position>, request: PageRequest): z.input<typeof positionsOutput> {
  return presentListing('positions', listing, request, positionLayout);
}
