import { identifier, numeric, optionalNumeric, optionalText } from '@marketglass/exchange/reply-fields';
import { z } from 'zod';
import { readMap } from '../../lean/fields.ts';
import {
  endpoint,
  mapOf,
  optionalTime,
  optionalWord,
  orEmptyList,
  readBy,
  slowEndpoint,
  textMap,
} from '../reply-parts.ts';
import { windowEndpoint } from '../windows.ts';
import { chartReply, insightList, logLines, orderList } from './backtests.ts';

const deployment = z.object({
  deployId: identifier,
  status: optionalWord,
  brokerage: optionalText,
  launched: optionalTime,
  stopped: optionalTime,
});

/** LEAN shortens a holding's keys and leaves out those that are zero. */
const holding = z.object({
  q: optionalNumeric,
  a: optionalNumeric,
  p: optionalNumeric,
  v: optionalNumeric,
  u: optionalNumeric,
  up: optionalNumeric,
});

const cash = z.object({ amount: numeric, conversionRate: optionalNumeric, valueInAccountCurrency: optionalNumeric });

export const live = {
  list: endpoint(
    '/live/list',
    z.object({
      live: z.array(deployment.extend({ projectId: identifier, equity: optionalNumeric, error: optionalText })),
    }),
  ),
  read: endpoint(
    '/live/read',
    deployment.extend({
      projectName: optionalText,
      message: optionalText,
      runtimeStatistics: textMap,
      charts: readBy((charts) => Object.keys(readMap(charts, 'charts'))),
    }),
  ),
  portfolio: endpoint(
    '/live/portfolio/read',
    z.object({
      portfolio: orEmptyList(
        z.object({ holdings: mapOf(orEmptyList(holding)).nullish(), cash: mapOf(cash).nullish() }),
      ),
    }),
  ),
  orders: windowEndpoint('/live/orders/read', 'orders', orderList),
  insights: windowEndpoint('/live/insights/read', 'insights', insightList),
  logs: windowEndpoint('/live/logs/read', 'logs', logLines),
  chart: slowEndpoint('/live/chart/read', chartReply),
};
