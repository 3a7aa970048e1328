import { SECOND } from '@marketglass/core/time';
import { barePageInput } from '@marketglass/toolkit/paging';
import { z } from 'zod';
import { live } from '../../adapter/endpoints/live.ts';
import { type WindowedList, windowedList } from '../../adapter/windows.ts';
import { PROJECT_EXAMPLE } from '../../demo/ids.ts';
import type { LeanOrder } from '../../lean/order.ts';
import { deployment, project, rowStart, unwrapWindow } from '../support/arguments.ts';
import {
  chartAnswer,
  chartInput,
  chartOutput,
  nameAmong,
  POINTS_FETCHED,
  unwrapChart,
} from '../support/chart-answer.ts';
import { reporterOf } from '../support/context.ts';
import { LOG_WIDTH, logInput, logOutput, logPage } from '../support/log-page.ts';
import { orderFilter } from '../support/order-filter.ts';
import { orderPage, orderPageOutput } from '../support/order-page.ts';
import { readTool } from '../support/read-tool.ts';
import { staleness } from './live-state.ts';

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

export const readLiveLogs = readTool({
  name: 'read_live_logs',
  title: 'Live logs',
  description: "A live algorithm's log lines, earlier deployments' included.",
  routes: [live.read, live.logs],
  input: z.object({ ...deployment, ...logInput }),
  unadvertised: ['start'],
  translate(raw) {
    const { format: _alwaysJson, ...rest } = unwrapWindow(raw);
    return rest;
  },
  output: logOutput,
  example: PROJECT_EXAMPLE,
  async run(args, context) {
    const { venue } = context;
    const projectId = args.project_id;
    const algorithmId = args.algorithm_id ?? (await venue.read(live.read, { projectId })).data.deployId;
    const lines: WindowedList<string> = {
      noun: 'lines',
      width: LOG_WIDTH,
      endpoint: live.logs,
      params: { projectId, algorithmId, query: args.query, format: 'json' },
      bounds: ['startLine', 'endLine'],
      isFinal: false,
    };
    return logPage(windowedList(venue, lines, reporterOf(context)), staleness(5), args, context);
  },
});

export const readLiveChart = readTool({
  name: 'read_live_chart',
  title: 'Live chart',
  description: "A live algorithm's chart, thinned, with an optional PNG.",
  routes: [live.read, live.chart],
  input: z.object({ ...project, ...chartInput.shape }),
  translate: unwrapChart,
  output: chartOutput,
  example: PROJECT_EXAMPLE,
  async run(args, context) {
    const projectId = args.project_id;
    const { charts } = (await context.venue.read(live.read, { projectId })).data;
    const name = charts.length > 0 ? nameAmong(args.name, charts, 'chart') : args.name;
    const span = { start: Math.floor((args.from ?? 0) / SECOND), end: Math.floor((args.to ?? Date.now()) / SECOND) };
    const params = { projectId, name, count: POINTS_FETCHED, ...span };
    const { data: series, asOf } = await context.venue.readWhenReady(live.chart, params, reporterOf(context));
    return chartAnswer({ name, series, asOf }, args, context);
  },
});
