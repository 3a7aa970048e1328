import { invalidInput } from '@marketglass/core/errors';
import { nameField } from '@marketglass/toolkit/fields';
import { marketField } from '@marketglass/tools/market-fields';
import { ordersOutput, presentOrders } from '@marketglass/tools/orders';
import { both, order } from '@marketglass/venue-btse/endpoints';
import { findOrder } from '@marketglass/venue-btse/orders';
import { accountTool } from './account-tool.ts';

export const getOrder = accountTool({
  name: 'btse_get_order',
  title: 'BTSE order',
  description:
    'One order, spot or futures, by order_id or by your own cl_order_id. BTSE forgets a cancelled order after 30 minutes.',
  routes: both(order),
  input: { order_id: nameField.optional(), cl_order_id: nameField.optional(), market: marketField },
  output: ordersOutput,
  example: { cl_order_id: 'btc-protective-stop' },
  async run({ order_id, cl_order_id, market }, account) {
    const key = order_id ? { orderID: order_id } : cl_order_id && { clOrderID: cl_order_id };
    if (!key) throw invalidInput('Give order_id or cl_order_id. btse_get_open_orders lists both.');
    return presentOrders(await findOrder(account, key, market), { limit: Infinity });
  },
});
