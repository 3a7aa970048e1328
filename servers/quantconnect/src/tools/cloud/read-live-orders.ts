import { barePageInput } from '@marketglass/toolkit/paging';
import { z } from 'zod';
import { live } from '../../adapter/endpoints/live.ts';
import { type WindowedList, windowedList } from '../../adapter/windows.ts';
import { PROJECT_EXAMPLE } from '../../demo/ids.ts';
import type { LeanOrder } from '../../lean/order.ts';
import { deployment, rowStart, unwrapWindow } from '../support/arguments.ts';
import { reporterOf } from '../support/context.ts';
import { orderFilter } from '../support/order-filter.ts';
import { orderPage, orderPageOutput } from '../support/order-page.ts';
import { readTool } from '../support/read-tool.ts';
import { staleness } from '../support/tables.ts';

export const readLiveOrders = readTool({
  name: 'read_live_orders',
  title: 'Live orders',
  description: "A live algorithm's orders, as read_backtest_orders gives them.",
  routes: [live.orders],
  input: z.object({ ...deployment, ...orderFilter.shape, tail: z.boolean().optional(), ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: orderPageOutput,
  example: PROJECT_EXAMPLE,
  run(args, context) {
    const orders: WindowedList<LeanOrder> = {
      noun: 'orders',
      width: 100,
      endpoint: live.orders,
      params: { projectId: args.project_id, algorithmId: args.algorithm_id },
      isFinal: false,
      doubtsEmpty: true,
      // Each deployment may number its orders from 1 again.
      idOf: ({ id, createdAt }) => `${id} ${createdAt}`,
    };
    const list = windowedList(context.venue, orders, reporterOf(context));
    return orderPage({ list, caveats: staleness(10) }, args, context);
  },
});
