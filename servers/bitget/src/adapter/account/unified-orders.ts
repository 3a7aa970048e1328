import type { Order } from '@marketglass/exchange/model/order';
import {
  nonZeroNumeric,
  optionalNumeric,
  optionalText,
  sideField,
  upperText,
} from '@marketglass/exchange/reply-fields';
import { z } from 'zod';
import { isFutures, marketWord } from '../categories.ts';
import { optionalCode, presentAmount, presentPrice, timestamp } from '../fields.ts';
import {
  executionField,
  feeOf,
  limitPrice,
  orderIdentity,
  orderOf,
  positionSideOf,
  statusField,
  tradeDirection,
  triggeredType,
} from './order-fields.ts';

/** Unlike a classic account's, a fee paid is positive here. */
export const unifiedCharges = z
  .array(z.object({ feeCoin: optionalText, fee: optionalNumeric }))
  .nullish()
  .transform((fees) => (fees ?? []).map(({ feeCoin, fee }) => ({ coin: feeCoin, paid: fee })));

const unifiedFields = orderIdentity.extend({
  category: upperText,
  qty: presentPrice,
  posSide: optionalCode,
  reduceOnly: optionalCode,
  takeProfit: nonZeroNumeric,
  stopLoss: nonZeroNumeric,
  createdTime: timestamp,
});

function positionColumns(row: z.output<typeof unifiedFields>, side: string, mustClose = false) {
  const position = positionSideOf(row.posSide);
  const closes =
    mustClose || row.reduceOnly === 'yes' || (position !== null && side === tradeDirection(position, true));
  return {
    position_side: position,
    reduce_only: isFutures(row.category) ? closes : null,
    take_profit: row.takeProfit,
    stop_loss: row.stopLoss,
  };
}

/** Here `side` is the direction of the trade itself, in hedge mode too. */
export const unifiedOrder = unifiedFields
  .extend({
    side: sideField,
    orderType: executionField,
    orderStatus: statusField,
    price: presentPrice,
    amount: nonZeroNumeric,
    cumExecQty: presentAmount,
    avgPrice: nonZeroNumeric,
    feeDetail: unifiedCharges,
    updatedTime: timestamp.nullish(),
  })
  .transform((row) => {
    const { side, orderType, orderStatus } = row;
    const { fee, currency, otherFees } = feeOf(row.feeDetail);
    const isSizedInQuote = !isFutures(row.category) && side === 'buy' && orderType === 'market';
    return orderOf(row, {
      market: marketWord(row.category, row.symbol),
      side,
      type: orderType,
      status: orderStatus,
      price: limitPrice(orderType, row.price),
      averagePrice: row.avgPrice,
      ...(isSizedInQuote ? { quoteQuantity: row.amount ?? row.qty } : { quantity: row.qty }),
      filled: row.cumExecQty,
      fee,
      createdAt: row.createdTime,
      filledAt: orderStatus === 'filled' ? (row.updatedTime ?? null) : null,
      extra: { fee_currency: currency, other_fees: otherFees, ...positionColumns(row, side) },
    });
  });

const blankOr = <Value>(field: z.ZodType<Value>) => z.preprocess((value) => value || undefined, field.optional());

export const strategyRow = unifiedFields
  .extend({
    side: blankOr(sideField),
    status: blankOr(statusField),
    triggerPrice: nonZeroNumeric,
    triggerOrderType: blankOr(executionField),
    triggerOrderPrice: nonZeroNumeric,
    tpOrderType: blankOr(executionField),
    tpLimitPrice: nonZeroNumeric,
    slOrderType: blankOr(executionField),
    slLimitPrice: nonZeroNumeric,
  })
  .refine((row) => row.triggerPrice ?? row.stopLoss ?? row.takeProfit, 'no trigger price');

type StrategyRow = z.output<typeof strategyRow>;

export const STRATEGY_TYPES = ['tpsl', 'trigger'] as const;

/** A row may hold a trigger, a stop-loss and a take-profit at once. The first of them that applies describes it. */
function leadingLeg(row: StrategyRow, isExit: boolean) {
  if (!isExit) return ['stop', row.triggerPrice, row.triggerOrderType, row.triggerOrderPrice] as const;
  if (row.stopLoss !== null) return ['stop', row.stopLoss, row.slOrderType, row.slLimitPrice] as const;
  return ['take_profit', row.takeProfit, row.tpOrderType, row.tpLimitPrice] as const;
}

/** With neither a side nor a position side, a take-profit above the stop-loss still shows that a long is closed. */
function inferredSide({ posSide, takeProfit, stopLoss, reduceOnly }: StrategyRow, isExit: boolean): Order['side'] {
  const bracketed = takeProfit && stopLoss ? (takeProfit > stopLoss ? 'long' : 'short') : null;
  const position = positionSideOf(posSide) ?? bracketed;
  return position ? tradeDirection(position, isExit || reduceOnly === 'yes') : 'unknown_side';
}

export function toStrategyOrder(row: StrategyRow, askedAs: (typeof STRATEGY_TYPES)[number]): Order {
  const hasExits = row.stopLoss !== null || row.takeProfit !== null;
  // Whether the route obeys `type` is unconfirmed, so the row itself has the last word.
  const isExit = row.triggerPrice === null || (askedAs === 'tpsl' && hasExits && !row.side);
  const [kind, triggerPrice, stated, price] = leadingLeg(row, isExit);
  const execution = stated ?? (price === null ? 'market' : 'limit');
  const position = positionSideOf(row.posSide);
  const side = isExit && position ? tradeDirection(position, true) : (row.side ?? inferredSide(row, isExit));
  return orderOf(row, {
    market: marketWord(row.category, row.symbol),
    side,
    type: triggeredType(kind, execution),
    status: row.status ?? 'open',
    price: limitPrice(execution, price),
    triggerPrice,
    quantity: row.qty,
    createdAt: row.createdTime,
    extra: { ...positionColumns(row, side, isExit), whole_position: (isExit && row.qty === null) || null },
  });
}
