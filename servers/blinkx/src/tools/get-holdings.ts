import { pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing } from '@marketglass/tools/listing';
import { readHoldings } from '@marketglass/venue-blinkx/account';
import { INSTRUMENT_ROUTES } from '@marketglass/venue-blinkx/api';
import { endpoints } from '@marketglass/venue-blinkx/endpoints';
import { z } from 'zod';
import { accountTool, symbolInput } from './account-tool.ts';

export const getHoldings = accountTool({
  name: 'blinkx_get_holdings',
  title: 'Holdings',
  description: 'Shares in the demat account.',
  routes: [...INSTRUMENT_ROUTES, endpoints.holdings],
  input: symbolInput,
  output: z.object({ holdings: tableSchema, ...pageOutput }),
  run: async (args, { venue }) =>
    presentListing('holdings', await readHoldings(venue, args.symbol), args, {
      toRow: (holding) => holding,
      positionOf: ({ symbol, exchange, product }) => [0, `${symbol} ${exchange} ${product}`],
    }),
});
