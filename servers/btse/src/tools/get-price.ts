import { pageInput } from '@marketglass/toolkit/paging';
import { orderFilterInput } from '@marketglass/tools/market-fields';
import { presentTickers, tickersOutput } from '@marketglass/tools/tickers';
import { both, prices, tickers } from '@marketglass/venue-btse/endpoints';
import { listPrices } from '@marketglass/venue-btse/market-data';
import { accountTool } from './account-tool.ts';

export const getPrice = accountTool({
  name: 'btse_get_price',
  title: 'BTSE prices',
  description: 'Last and index price, and for futures the mark price. No key needed.',
  routes: [...both(prices), tickers],
  input: { ...orderFilterInput, ...pageInput },
  output: tickersOutput,
  example: { symbol: 'BTC-PERP' },
  run: async (args, account) => presentTickers(await listPrices(account, args), args),
});
