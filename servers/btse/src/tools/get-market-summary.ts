import { pageInput } from '@marketglass/toolkit/paging';
import { orderFilterInput } from '@marketglass/tools/market-fields';
import { presentTickers, tickersOutput } from '@marketglass/tools/tickers';
import { tickers } from '@marketglass/venue-btse/endpoints';
import { listTickers } from '@marketglass/venue-btse/market-data';
import { accountTool } from './account-tool.ts';

export const getMarketSummary = accountTool({
  name: 'btse_get_market_summary',
  title: 'BTSE market summary',
  description:
    'Last price, best bid and ask, 24-hour range, change and volume, and for futures funding, open interest and ' +
    'contract size. By symbol; a coin such as BTC finds all its markets. No key needed.',
  routes: [tickers],
  input: { ...orderFilterInput, ...pageInput },
  output: tickersOutput,
  example: { symbol: 'BTC' },
  run: async (args, account) => presentTickers(await listTickers(account, args), args),
});
