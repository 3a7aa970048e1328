import type { OpenInterests } from '@marketglass/markets/capabilities';
import type { OpenInterest } from '@marketglass/markets/model/market-data';
import type { Venue } from '@marketglass/markets/venue';
import { pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { type ListingLayout, presentListing } from '../listing.ts';
import { symbolAsList, symbolsField } from '../market-fields.ts';
import { capabilityTool, type ToolOptions } from './capability-tool.ts';

/** Largest first. */
const layout: ListingLayout<OpenInterest> = {
  toRow: ({ symbol, market, quantity, markPrice, value }) => ({
    symbol,
    market,
    quantity,
    mark_price: markPrice,
    value,
  }),
  positionOf: ({ value, symbol }) => [-(value ?? 0), symbol],
};

export function openInterestTool(venue: Venue<OpenInterests>, options: ToolOptions<{ symbols: string[] }> = {}) {
  return capabilityTool(venue, options, {
    name: `${venue.id}_get_open_interest`,
    title: 'Open interest',
    description: 'Open interest of futures now, in the base coin and at the mark price.',
    routes: venue.routes.openInterest,
    input: { symbols: symbolsField },
    translate: symbolAsList,
    output: z.object({ open_interest: tableSchema, ...pageOutput }),
    example: { symbols: ['BTCUSDT'] },
    run: async ({ symbols }, account) =>
      presentListing('open_interest', await account.openInterest(symbols), { limit: symbols.length }, layout),
  });
}
