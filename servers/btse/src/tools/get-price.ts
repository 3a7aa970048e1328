import { pageInput } from '@marketglass/toolkit/paging';
import { orderFilterInput, presentTickers, tickersOutput, venueTool } from '@marketglass/tools';
import { btse } from '@marketglass/venue-btse';

export const getPrice = venueTool(btse, {
  name: 'btse_get_price',
  title: 'BTSE prices',
  description: 'Last and index price, and for futures the mark price. No key needed.',
  routes: btse.routes.prices,
  input: { ...orderFilterInput, ...pageInput },
  output: tickersOutput,
  example: { symbol: 'BTC-PERP' },
  run: async (args, account) => presentTickers(await account.prices(args), args),
});
