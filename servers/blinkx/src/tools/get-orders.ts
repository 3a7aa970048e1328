import { ordersOutput, presentOrders } from '@marketglass/tools/orders';
import { blinkx } from '@marketglass/venue-blinkx';
import { accountTool, symbolInput } from './account-tool.ts';

export const getOrders = accountTool({
  name: 'blinkx_get_orders',
  title: 'Orders',
  description: "Today's real orders, open or not, oldest first. GTT triggers are not listed.",
  routes: blinkx.routes.orderHistory,
  input: symbolInput,
  output: ordersOutput,
  run: async (args, { venue }) => presentOrders(await venue.orderHistory(args), args),
});
