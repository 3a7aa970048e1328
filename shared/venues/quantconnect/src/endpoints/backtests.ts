import { checked } from '@marketglass/core/checked';
import { identifier, optionalNumeric, optionalText } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';
import { readChart } from '../lean/chart.ts';
import { readSentTrade } from '../lean/reported-trade.ts';
import { securityFromId } from '../lean/security.ts';
import { readBacktestOrders } from '../lean/sent-orders.ts';
import { readSummary, resultFields } from '../lean/summary.ts';
import {
  endpoint,
  optionalId,
  optionalTime,
  optionalWord,
  orEmptyList,
  pagedEndpoint,
  readBy,
  slowEndpoint,
  textMap,
} from './schemas.ts';

const orderList = z.array(z.unknown()).transform(checked(readBacktestOrders));

export const chartReply = z
  .object({ chart: orEmptyList(z.looseObject({})).transform(checked(readChart)) })
  .transform(({ chart }) => chart);

const codeOf = (words: Record<string, string>) =>
  optionalWord.transform((word) => (word !== null && Object.hasOwn(words, word) ? words[word] : word));

export const insightList = z.array(
  z
    .object({
      id: identifier,
      symbol: optionalText,
      ticker: optionalText,
      type: codeOf({ unknown_0: 'price', unknown_1: 'volatility' }),
      direction: codeOf({ 'unknown_-1': 'down', unknown_0: 'flat', unknown_1: 'up' }),
      generatedTime: optionalTime,
      createdTime: optionalTime,
      closeTime: optionalTime,
      magnitude: optionalNumeric,
      confidence: optionalNumeric,
      weight: optionalNumeric,
      sourceModel: optionalText,
      tag: optionalText,
    })
    .transform(({ id, symbol, ticker, generatedTime, createdTime, closeTime, sourceModel, ...rest }) => ({
      id,
      symbol: ticker ?? (symbol && securityFromId(symbol).ticker),
      generated_at: generatedTime ?? createdTime,
      closes_at: closeTime,
      ...rest,
      source_model: sourceModel,
    })),
);

export type Insight = z.output<typeof insightList>[number];

export const logLines = z.array(z.string());

const listedBacktest = z.object({
  backtestId: identifier,
  name: optionalText,
  status: optionalWord,
  created: optionalTime,
  optimizationId: optionalId,
  parameterSet: textMap,
  netProfit: optionalNumeric,
  compoundingAnnualReturn: optionalNumeric,
  drawdown: optionalNumeric,
  sharpeRatio: optionalNumeric,
  sortinoRatio: optionalNumeric,
  winRate: optionalNumeric,
  trades: optionalNumeric,
});

const sentBacktest = readBy((sent) => ({
  ...readSummary(sent, readSentTrade),
  ...(resultFields(sent).parameterSet === undefined && { lacksParameters: true }),
})).refine(({ isFinished, status }) => isFinished !== null || status !== null, 'it has no status');

export const backtests = {
  list: endpoint(
    '/backtests/list',
    ['projectId', 'includeStatistics'],
    z.object({ backtests: rowsOf(listedBacktest) }),
  ),
  read: endpoint('/backtests/read', ['projectId', 'backtestId'], z.object({ backtest: sentBacktest }), 0),
  orders: pagedEndpoint('/backtests/orders/read', ['projectId', 'backtestId', 'start', 'end'], 'orders', orderList),
  insights: pagedEndpoint(
    '/backtests/read/insights',
    ['projectId', 'backtestId', 'start', 'end'],
    'insights',
    insightList,
  ),
  logs: pagedEndpoint('/backtests/read/log', ['projectId', 'backtestId', 'start', 'end', 'query'], 'logs', logLines),
  chart: slowEndpoint(
    '/backtests/chart/read',
    ['projectId', 'backtestId', 'name', 'count', 'start', 'end'],
    chartReply,
  ),
};
