import { pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing } from '@marketglass/tools/listing';
import { orderFilterInput } from '@marketglass/tools/market-fields';
import { both, fees } from '@marketglass/venue-btse/endpoints';
import { listFees } from '@marketglass/venue-btse/terms';
import { z } from 'zod';
import { accountTool } from './account-tool.ts';

export const getAccountFees = accountTool({
  name: 'btse_get_account_fees',
  title: 'BTSE fee rates',
  description: "The account's maker and taker fees for each market, as fractions: 0.0005 is 0.05%.",
  routes: both(fees),
  input: { ...orderFilterInput, ...pageInput },
  output: z.object({ fees: tableSchema, ...pageOutput }),
  example: { symbol: 'BTCUSDT' },
  run: async (args, account) =>
    presentListing('fees', await listFees(account, args), args, {
      toRow: ({ symbol, market, makerFee, takerFee }) => ({ symbol, market, maker_fee: makerFee, taker_fee: takerFee }),
      positionOf: ({ symbol }) => [0, symbol],
    }),
});
