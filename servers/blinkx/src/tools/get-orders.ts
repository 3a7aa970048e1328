import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { ordersOutput, presentOrders, venueTool } from '@marketglass/tools';
import { blinkx } from '@marketglass/venue-blinkx';

export const getOrders = venueTool(blinkx, {
  name: 'blinkx_get_orders',
  title: 'Orders',
  description: "Today's real orders, open or not, oldest first. GTT triggers are not listed.",
  routes: blinkx.routes.orderHistory,
  input: { symbol: nameField.optional(), ...pageInput },
  output: ordersOutput,
  example: {},
  run: async (args, account) => presentOrders(await account.orderHistory(args), args),
});
