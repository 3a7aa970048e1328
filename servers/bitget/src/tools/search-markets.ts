import { isoOrNull } from '@marketglass/core/time';
import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing } from '@marketglass/tools/listing';
import { marketField } from '@marketglass/tools/market-fields';
import { z } from 'zod';
import { marketTool } from './support.ts';

export const searchMarkets = marketTool({
  name: 'bitget_search_markets',
  title: 'Markets',
  description: 'Finds markets by coin or symbol, with their steps, minimums, fees and leverage.',
  routes: [],
  input: z.object({ query: nameField.optional(), market: marketField, ...barePageInput }),
  output: z.object({ markets: tableSchema, ...pageOutput }),
  example: { query: 'btc' },
  run: async (args, { venue }) =>
    presentListing('markets', await venue.searchMarkets(args.query, args.market), args, {
      positionOf: ({ isExact, symbol, market }) => [isExact ? 0 : 1, `${symbol} ${market}`],
      toRow: (found) => ({
        symbol: found.symbol,
        market: found.market,
        base: found.base,
        quote: found.quote,
        settle: found.settle,
        status: found.status,
        price_step: found.priceStep,
        quantity_step: found.quantityStep,
        min_quantity: found.minQuantity,
        quote_quantity_step: found.quoteQuantityStep,
        min_quote_quantity: found.minQuoteQuantity,
        min_value_usdt: found.minValueUsdt,
        maker_fee: found.makerFee,
        taker_fee: found.takerFee,
        max_leverage: found.maxLeverage,
        funding_hours: found.fundingHours,
        listed_at: isoOrNull(found.listedAt),
        expires_at: isoOrNull(found.expiresAt),
      }),
    }),
});
