import { pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing, symbolAsList, symbolsField, venueTool } from '@marketglass/tools';
import { bitget } from '@marketglass/venue-bitget';
import { z } from 'zod';

export const getOpenInterest = venueTool(bitget, {
  name: 'bitget_get_open_interest',
  title: 'Open interest',
  description: 'Open interest of futures now, in the base coin and at the mark price.',
  routes: bitget.routes.openInterest,
  input: { symbols: symbolsField },
  translate: symbolAsList,
  output: z.object({ open_interest: tableSchema, ...pageOutput }),
  example: { symbols: ['BTCUSDT'] },
  run: async ({ symbols }, account) =>
    presentListing(
      'open_interest',
      await account.openInterest(symbols),
      { limit: symbols.length },
      {
        positionOf: ({ value, symbol }) => [-(value ?? 0), symbol],
        toRow: ({ symbol, market, quantity, markPrice, value }) => ({
          symbol,
          market,
          quantity,
          mark_price: markPrice,
          value,
        }),
      },
    ),
});
