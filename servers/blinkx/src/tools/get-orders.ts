import { ordersOutput, presentOrders } from '@marketglass/tools/orders';
import { readOrders } from '@marketglass/venue-blinkx/account';
import { INSTRUMENT_ROUTES } from '@marketglass/venue-blinkx/api';
import { endpoints } from '@marketglass/venue-blinkx/endpoints';
import { accountTool, symbolInput } from './account-tool.ts';

export const getOrders = accountTool({
  name: 'blinkx_get_orders',
  title: 'Orders',
  description: "Today's real orders, open or not, oldest first. GTT triggers are not listed.",
  routes: [...INSTRUMENT_ROUTES, endpoints.orders],
  input: symbolInput,
  output: ordersOutput,
  run: async (args, { venue }) => presentOrders(await readOrders(venue, args.symbol), args),
});
