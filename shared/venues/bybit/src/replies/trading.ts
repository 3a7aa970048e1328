import {
  epochMs,
  identifier,
  lowerText,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalText,
  sideField,
} from '@marketglass/gate/reply-fields';
import { z } from 'zod';
import { pageOf } from './envelope.ts';

const symbol = z.string().min(1);

const position = z.object({
  symbol,
  positionIdx: optionalNumeric,
  /** Blank when the position is flat. */
  side: z.string(),
  size: numeric,
  avgPrice: nonZeroNumeric,
  markPrice: nonZeroNumeric,
  liqPrice: nonZeroNumeric,
  unrealisedPnl: optionalNumeric,
  leverage: nonZeroNumeric,
  tradeMode: optionalNumeric,
  tpslMode: optionalText,
  stopLoss: nonZeroNumeric,
});
export type PositionRow = z.output<typeof position>;
export const positionsReply = pageOf(position);

const spreadOrder = z.object({
  orderId: identifier,
  orderLinkId: optionalText,
  symbol,
  side: sideField,
  orderType: lowerText,
  orderStatus: z.string().min(1),
  /** A spread's price may be zero or below. */
  price: optionalNumeric,
  qty: numeric,
  cumExecQty: optionalNumeric,
  createdTime: epochMs,
});
export type SpreadOrderRow = z.output<typeof spreadOrder>;
export const spreadOrdersReply = pageOf(spreadOrder);

const order = spreadOrder.extend({
  price: nonZeroNumeric,
  avgPrice: nonZeroNumeric,
  cumExecValue: optionalNumeric,
  marketUnit: optionalText,
  stopOrderType: optionalText,
  triggerPrice: nonZeroNumeric,
  takeProfit: nonZeroNumeric,
  stopLoss: nonZeroNumeric,
  positionIdx: optionalNumeric,
  reduceOnly: z.boolean().nullish(),
  closeOnTrigger: z.boolean().nullish(),
});
export type OrderRow = z.output<typeof order>;
export const ordersReply = pageOf(
  order.refine(({ triggerPrice, stopOrderType }) => !triggerPrice || stopOrderType, 'its trigger is of no stated type'),
);

const strategy = z.object({
  strategyId: identifier,
  strategyType: z.string().min(1),
  /** UTA_SPOT, UTA_USDT, UTA_INVERSE_FUTURE... */
  category: z.string().min(1),
  symbol,
  side: sideField,
  status: numeric,
  size: nonZeroNumeric,
  positionValue: nonZeroNumeric,
  executedSize: optionalNumeric,
  executedAvgPrice: nonZeroNumeric,
  limitPrice: nonZeroNumeric,
  triggerPrice: nonZeroNumeric,
  positionIdx: optionalNumeric,
  reduceOnly: z.boolean().nullish(),
  createdTimeE3: nonZeroNumeric,
});
export type StrategyRow = z.output<typeof strategy>;
export const strategiesReply = pageOf(strategy);

const execution = z.object({
  execId: identifier,
  execType: z.string(),
  execTime: epochMs,
  orderId: optionalText,
  symbol,
  side: sideField,
  execPrice: numeric,
  execQty: numeric,
  execFee: optionalNumeric,
  feeCurrency: optionalText,
});
export type ExecutionRow = z.output<typeof execution>;
export const executionsReply = pageOf(execution);
