import { divide, multiply } from '@marketglass/core/decimal';
import { isoOrNull } from '@marketglass/core/time';
import type { Listing } from '@marketglass/markets/listing';
import type { FundingRate } from '@marketglass/markets/model/market-data';
import { type PageRequest, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { type ListingLayout, presentListing } from './listing.ts';

const HOURS_A_YEAR = 365 * 24;
const DEFAULT_INTERVAL_HOURS = 8;

export const fundingOutput = z.object({ funding: tableSchema, ...pageOutput });

/** A rate is annualised by its contract's own interval, without compounding. */
export function annualizedPct({ rate, intervalHours }: FundingRate): number | null {
  return intervalHours === null ? null : divide(multiply(rate, HOURS_A_YEAR, 100), intervalHours);
}

/** Newest first. */
export const fundingLayout: ListingLayout<FundingRate> = {
  toRow: ({ symbol, time, rate, intervalHours, extra }) => ({
    symbol,
    time: isoOrNull(time),
    rate,
    interval_hours: intervalHours,
    annualized_pct: annualizedPct({ symbol, time, rate, intervalHours }),
    ...extra,
  }),
  positionOf: ({ time, symbol }) => [-(time ?? 0), symbol],
};

export function presentFunding(listing: Listing<FundingRate>, request: PageRequest): z.input<typeof fundingOutput> {
  return presentListing('funding', listing, request, fundingLayout);
}

const hourlySize = ({ rate, intervalHours }: FundingRate) => Math.abs(rate) / (intervalHours ?? DEFAULT_INTERVAL_HOURS);

/** Lists the largest rate for an hour first, whichever side pays it. */
export const fundingBySizeLayout: ListingLayout<FundingRate> = {
  toRow: fundingLayout.toRow,
  positionOf: (funding) => [-hourlySize(funding), funding.symbol],
};

export function presentFundingBySize(
  listing: Listing<FundingRate>,
  request: PageRequest,
): z.input<typeof fundingOutput> {
  return presentListing('funding', listing, request, fundingBySizeLayout);
}
