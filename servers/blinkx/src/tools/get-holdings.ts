import { pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing } from '@marketglass/tools/listing';
import { blinkxRoutes } from '@marketglass/venue-blinkx';
import { z } from 'zod';
import { accountTool, symbolInput } from './account-tool.ts';

export const getHoldings = accountTool({
  name: 'blinkx_get_holdings',
  title: 'Holdings',
  description: 'Shares in the demat account.',
  routes: blinkxRoutes.holdings,
  input: symbolInput,
  output: z.object({ holdings: tableSchema, ...pageOutput }),
  run: async (args, { venue }) =>
    presentListing('holdings', await venue.holdings(args), args, {
      toRow: (holding) => holding,
      positionOf: ({ symbol, exchange, product }) => [0, `${symbol} ${exchange} ${product}`],
    }),
});
