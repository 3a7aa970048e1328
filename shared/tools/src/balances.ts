import type { Listing } from '@marketglass/markets/listing';
import type { Balance } from '@marketglass/markets/model/balance';
import { type PageRequest, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { type ListingLayout, presentListing } from './listing.ts';

export const balancesOutput = z.object({ balances: tableSchema, ...pageOutput });

export const balanceLayout: ListingLayout<Balance> = {
  toRow: ({ wallet, asset, total, available, locked, unrealizedPnl, extra }) => ({
    wallet,
    asset,
    total,
    available,
    locked,
    unrealized_pnl: unrealizedPnl,
    ...extra,
  }),
  positionOf: ({ wallet, asset }) => [0, `${wallet} ${asset}`],
};

export function presentBalances(listing: Listing<Balance>, request: PageRequest): z.input<typeof balancesOutput> {
  return presentListing('balances', listing, request, balanceLayout);
}
