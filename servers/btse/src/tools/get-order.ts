import { invalidInput } from '@marketglass/core/errors';
import { nameField } from '@marketglass/toolkit/fields';
import { marketField, ordersOutput, presentOrders, venueTool } from '@marketglass/tools';
import { btse } from '@marketglass/venue-btse';

export const getOrder = venueTool(btse, {
  name: 'btse_get_order',
  title: 'BTSE order',
  description:
    'One order, spot or futures, by order_id or by your own cl_order_id. BTSE forgets a cancelled order after 30 minutes.',
  routes: btse.routes.order,
  input: { order_id: nameField.optional(), cl_order_id: nameField.optional(), market: marketField },
  output: ordersOutput,
  example: { cl_order_id: 'btc-protective-stop' },
  async run({ order_id, cl_order_id, market }, account) {
    const key = order_id ? { orderID: order_id } : cl_order_id && { clOrderID: cl_order_id };
    if (!key) throw invalidInput('Give order_id or cl_order_id. btse_get_open_orders lists both.');
    return presentOrders(await account.order(key, market), { limit: Infinity });
  },
});
