import { pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { orderFilterInput, presentListing, venueTool } from '@marketglass/tools';
import { btse } from '@marketglass/venue-btse';
import { z } from 'zod';

export const getAccountFees = venueTool(btse, {
  name: 'btse_get_account_fees',
  title: 'BTSE fee rates',
  description: "The account's maker and taker fees for each market, as fractions: 0.0005 is 0.05%.",
  routes: btse.routes.fees,
  input: { ...orderFilterInput, ...pageInput },
  output: z.object({ fees: tableSchema, ...pageOutput }),
  example: { symbol: 'BTCUSDT' },
  run: async (args, account) =>
    presentListing('fees', await account.fees(args), args, {
      toRow: ({ symbol, market, makerFee, takerFee }) => ({ symbol, market, maker_fee: makerFee, taker_fee: takerFee }),
      positionOf: ({ symbol }) => [0, symbol],
    }),
});
