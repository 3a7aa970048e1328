import { isoTime } from '@marketglass/core/time';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { ordersOutput, presentOrderHistory } from '@marketglass/tools/orders';
import type { Account } from '@marketglass/venue-bitget/account/account';
import { ORDER_HISTORY_ENDPOINTS } from '@marketglass/venue-bitget/account/history';
import { SESSION_ROUTES } from '@marketglass/venue-bitget/account/session';
import { z } from 'zod';
import { historyInput } from './support.ts';

export const getOrderHistory = defineTool({
  name: 'bitget_get_order_history',
  title: 'Order history',
  description:
    'Your filled and canceled orders by creation time, without untriggered ones; 7 days by default, back to 90.',
  risk: 'read',
  routes: [...SESSION_ROUTES, ...ORDER_HISTORY_ENDPOINTS],
  input: historyInput,
  output: ordersOutput.extend({ start: z.string() }),
  example: {},
  async run(args, { venue }: ToolContext<Account>) {
    const history = await venue.orderHistory(args);
    return { start: isoTime(history.start), ...presentOrderHistory(history, args) };
  },
});
