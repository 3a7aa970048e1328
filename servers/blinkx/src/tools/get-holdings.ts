import { pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing } from '@marketglass/tools/listing';
import { z } from 'zod';
import { readHoldings } from '../adapter/account.ts';
import { INSTRUMENT_ROUTES } from '../adapter/api.ts';
import { endpoints } from '../adapter/endpoints.ts';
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
