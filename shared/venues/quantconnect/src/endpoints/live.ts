import { checked } from '@marketglass/core/checked';
import { identifier, optionalNumeric, optionalText } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';
import { readMap } from '../lean/fields.ts';
import { readPortfolio } from '../lean/holdings.ts';
import { readSentOrders } from '../lean/sent-orders.ts';
import { chartReply, insightList, logLines } from './backtests.ts';
import {
  endpoint,
  optionalTime,
  optionalWord,
  orEmptyList,
  pagedEndpoint,
  readBy,
  slowEndpoint,
  textMap,
} from './schemas.ts';

const orderList = z.array(z.unknown()).transform(checked(readSentOrders));

const deployment = z.object({
  deployId: identifier,
  status: optionalWord,
  brokerage: optionalText,
  launched: optionalTime,
  stopped: optionalTime,
});

export const live = {
  list: endpoint(
    '/live/list',
    ['projectId', 'status'],
    z.object({
      live: rowsOf(deployment.extend({ projectId: identifier, equity: optionalNumeric, error: optionalText })),
    }),
  ),
  read: endpoint(
    '/live/read',
    ['projectId'],
    deployment.extend({
      projectName: optionalText,
      message: optionalText,
      runtimeStatistics: textMap,
      charts: readBy((charts) => Object.keys(readMap(charts, 'charts'))),
    }),
  ),
  portfolio: endpoint(
    '/live/portfolio/read',
    ['projectId'],
    z.object({
      portfolio: orEmptyList(z.looseObject({})).transform(checked(readPortfolio)),
    }),
  ),
  orders: pagedEndpoint('/live/orders/read', ['projectId', 'start', 'end'], 'orders', orderList),
  insights: pagedEndpoint('/live/insights/read', ['projectId', 'algorithmId', 'start', 'end'], 'insights', insightList),
  logs: pagedEndpoint(
    '/live/logs/read',
    ['projectId', 'algorithmId', 'startLine', 'endLine', 'deploymentLogs', 'format'],
    'logs',
    logLines,
  ),
  chart: slowEndpoint('/live/chart/read', ['projectId', 'name', 'count', 'start', 'end'], chartReply),
};
