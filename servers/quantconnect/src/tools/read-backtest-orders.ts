import { barePageInput } from '@marketglass/toolkit/paging';
import { routes } from '@marketglass/venue-quantconnect';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { backtestSource, rowStart, unwrapWindow } from './support/arguments.ts';
import { orderFilter } from './support/order-filter.ts';
import { orderPage, orderPageOutput } from './support/order-page.ts';
import { readTool } from './support/read-tool.ts';
import { openOrders, sourceOf } from './support/source.ts';

export const readBacktestOrders = readTool({
  name: 'read_backtest_orders',
  title: 'Backtest orders',
  description:
    "A backtest's orders, with fills, fees and rejection reasons. from and to filter on creation time. Prices are in USD unless a row has a currency.",
  routes: routes.backtestOrders,
  input: z.object({ ...backtestSource, ...orderFilter.shape, ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: orderPageOutput,
  example: BACKTEST_EXAMPLE,
  run: async (args, context) => orderPage(await openOrders(sourceOf(args), context), args, context),
});
