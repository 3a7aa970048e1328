import { isoOrNull } from '@marketglass/core/time';
import type { Listing } from '@marketglass/markets/listing';
import type { MarketName } from '@marketglass/markets/model/market';
import type { Trade } from '@marketglass/markets/model/market-data';
import { type PageRequest, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { presentListing } from './listing.ts';

export const tradesOutput = z.object({ symbol: z.string(), market: z.string(), trades: tableSchema, ...pageOutput });

/** Newest first. */
export function presentTrades(
  listing: Listing<Trade> & MarketName,
  request: PageRequest,
): z.input<typeof tradesOutput> {
  const page = presentListing('trades', listing, request, {
    toRow: ({ id, time, side, price, quantity }) => ({ id, time: isoOrNull(time), side, price, quantity }),
    positionOf: ({ time, id }) => [-time, id],
  });
  return { symbol: listing.symbol, market: listing.market, ...page };
}
