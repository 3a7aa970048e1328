import { isoOrNull } from '@marketglass/core/time';
import type { Listing } from '@marketglass/markets/listing';
import type { Market } from '@marketglass/markets/model/market';
import type { Match } from '@marketglass/markets/search';
import { type PageRequest, pageOutput } from '@marketglass/toolkit/paging';
import { type Row, tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { presentListing } from './listing.ts';

export const marketsOutput = z.object({ markets: tableSchema, ...pageOutput });

const defaultColumns = (market: Market): Row => ({
  contract_size: market.contractSize,
  taker_fee: market.takerFee,
  listed_at: isoOrNull(market.listedAt),
  expires_at: isoOrNull(market.expiresAt ?? null),
});

/** Lists the exact matches first. `columns` gives the columns that follow a market's symbol, type and assets. */
export function presentMarkets<Listed extends Market>(
  listing: Listing<Match<Listed>>,
  request: PageRequest,
  columns: (market: Listed) => Row = defaultColumns,
): z.input<typeof marketsOutput> {
  return presentListing('markets', listing, request, {
    toRow({ listed }) {
      const { symbol, market, base, quote, settle } = listed;
      return { symbol, market, base, quote, settle, ...columns(listed) };
    },
    positionOf: ({ listed, isExact }) => [isExact ? 0 : 1, `${listed.symbol} ${listed.market}`],
  });
}
