import { pageInput } from '@marketglass/toolkit/paging';
import { orderFilterInput } from '@marketglass/tools/market-fields';
import { ordersOutput, presentOrders } from '@marketglass/tools/orders';
import { both, openOrders } from '@marketglass/venue-btse/endpoints';
import { listOpenOrders } from '@marketglass/venue-btse/orders';
import { accountTool } from './account-tool.ts';

export const getOpenOrders = accountTool({
  name: 'btse_get_open_orders',
  title: 'BTSE open orders',
  description:
    'Open orders, spot and futures together, oldest first, with waiting stops, take-profits and trailing orders. ' +
    'Quantities are in the base coin, not contracts. symbol takes any usual spelling: BTC-USDT is spot, ' +
    'BTC-PERP or BTC/USDT:USDT the perpetual, BTCUSDT both. If one half is refused, complete is false and a warning ' +
    'names it. TWAP and grid-bot orders may not be listed.',
  routes: both(openOrders),
  input: { ...orderFilterInput, ...pageInput },
  output: ordersOutput,
  example: {},
  run: async (args, account) => presentOrders(await listOpenOrders(account, args), args),
});
