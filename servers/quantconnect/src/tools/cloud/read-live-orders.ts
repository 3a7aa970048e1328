import { listInMemory } from '@marketglass/markets/paging/by-offset';
import { barePageInput } from '@marketglass/toolkit/paging';
import { routes } from '@marketglass/venue-quantconnect';
import { readLocalBacktest } from '@marketglass/venue-quantconnect/files';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { deployment, liveSource, rowStart, unwrapWindow } from '../support/arguments.ts';
import { reporterOf } from '../support/context.ts';
import { orderFilter } from '../support/order-filter.ts';
import { orderPage, orderPageOutput } from '../support/order-page.ts';
import { readTool } from '../support/read-tool.ts';
import { liveSourceOf, requireOrders } from '../support/source.ts';
import { staleDataNotice } from '../support/tables.ts';

export const readLiveOrders = readTool({
  name: 'read_live_orders',
  title: 'Live orders',
  description: "A project's live orders, or one deployment's, as read_backtest_orders gives them.",
  routes: routes.liveOrders,
  input: z.object({
    ...deployment,
    ...liveSource,
    ...orderFilter.shape,
    tail: z.boolean().optional(),
    ...barePageInput,
    ...rowStart,
  }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: orderPageOutput,
  example: PROJECT_EXAMPLE,
  async run(args, context) {
    const source = liveSourceOf(args);
    if ('path' in source) {
      const run = await readLocalBacktest(source.path, context.runtime, { isLive: true });
      const { orders, asOf, complete, warnings } = requireOrders(run, source.path);
      return orderPage(
        { list: listInMemory('orders', orders, asOf), completeness: { complete, warnings } },
        args,
        context,
      );
    }
    const list = await context.venue.liveOrders(source, reporterOf(context));
    return orderPage({ list, completeness: staleDataNotice(10) }, args, context);
  },
});
