import { pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing } from '@marketglass/tools/listing';
import { symbolAsList } from '@marketglass/tools/market-fields';
import { OPEN_INTEREST_ENDPOINTS } from '@marketglass/venue-bitget/market/positioning';
import { z } from 'zod';
import { marketTool, symbolsField } from './support.ts';

export const getOpenInterest = marketTool({
  name: 'bitget_get_open_interest',
  title: 'Open interest',
  description: 'Open interest of futures now, in the base coin and at the mark price.',
  routes: OPEN_INTEREST_ENDPOINTS,
  input: z.object({ symbols: symbolsField }),
  translate: symbolAsList,
  output: z.object({ open_interest: tableSchema, ...pageOutput }),
  example: { symbols: ['BTCUSDT'] },
  run: async ({ symbols }, { venue }) =>
    presentListing(
      'open_interest',
      await venue.openInterest(symbols),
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
