import { barePageInput } from '@marketglass/toolkit/paging';
import { live } from '@marketglass/venue-quantconnect/endpoints/live';
import { deploymentOrders, projectOrders } from '@marketglass/venue-quantconnect/live-orders';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { deployment, rowStart, unwrapWindow } from '../support/arguments.ts';
import { reporterOf } from '../support/context.ts';
import { orderFilter } from '../support/order-filter.ts';
import { orderPage, orderPageOutput } from '../support/order-page.ts';
import { readTool } from '../support/read-tool.ts';
import { staleness } from '../support/tables.ts';

export const readLiveOrders = readTool({
  name: 'read_live_orders',
  title: 'Live orders',
  description: "A project's live orders, or one deployment's, as read_backtest_orders gives them.",
  routes: [live.list, live.orders],
  input: z.object({ ...deployment, ...orderFilter.shape, tail: z.boolean().optional(), ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: orderPageOutput,
  example: PROJECT_EXAMPLE,
  async run({ project_id: projectId, algorithm_id: id, ...args }, context) {
    const { venue } = context;
    const report = reporterOf(context);
    const list = id
      ? await deploymentOrders(venue, { projectId, id }, report)
      : projectOrders(venue, projectId, report);
    return orderPage({ list, caveats: staleness(10) }, args, context);
  },
});
