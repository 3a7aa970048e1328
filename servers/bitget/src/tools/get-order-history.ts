import { isoTime } from '@marketglass/core/time';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { ordersOutput, presentOrderHistory } from '@marketglass/tools/orders';
import { z } from 'zod';
import type { Account } from '../adapter/account/account.ts';
import { ORDER_HISTORY_ENDPOINTS } from '../adapter/account/history.ts';
import { SESSION_ROUTES } from '../adapter/account/session.ts';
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
