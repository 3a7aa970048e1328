import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import {
  matchingOrders,
  orderMatchInput,
  ordersOutput,
  presentOrders,
  venueTool,
  withDistances,
} from '@marketglass/tools';
import { blinkx } from '@marketglass/venue-blinkx';

export const getOrders = venueTool(blinkx, {
  name: 'blinkx_get_orders',
  title: 'Orders',
  description: "Today's real orders, open or not, oldest first. GTT triggers are not listed.",
  routes: [...new Set([...blinkx.routes.orderHistory, ...blinkx.routes.tickers])],
  input: { symbol: nameField.optional(), ...orderMatchInput, ...pageInput },
  output: ordersOutput,
  example: {},
  async run(args, account, { runtime }) {
    const orders = matchingOrders(await account.orderHistory(args), args);
    return presentOrders(await withDistances(orders, account.orderPrices, runtime.timing), args);
  },
});
