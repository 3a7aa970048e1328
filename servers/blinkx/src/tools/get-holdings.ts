import { nameField } from '@marketglass/toolkit/fields';
import { pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing, venueTool } from '@marketglass/tools';
import { blinkx, blinkxRoutes } from '@marketglass/venue-blinkx';
import { z } from 'zod';

export const getHoldings = venueTool(blinkx, {
  name: 'blinkx_get_holdings',
  title: 'Holdings',
  description: 'Shares in the demat account.',
  routes: blinkxRoutes.holdings,
  input: { symbol: nameField.optional(), ...pageInput },
  output: z.object({ holdings: tableSchema, ...pageOutput }),
  example: {},
  run: async (args, account) =>
    presentListing('holdings', await account.holdings(args), args, {
      toRow: (holding) => holding,
      positionOf: ({ symbol, exchange, product }) => [0, `${symbol} ${exchange} ${product}`],
    }),
});
