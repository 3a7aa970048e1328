import { parseJson } from '@marketglass/gate/reply';
import {
  lowerText,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalText,
  present,
  sideField,
  upperText,
  wordFor,
} from '@marketglass/gate/reply-fields';
import type { Order } from '@marketglass/markets/model/order';
import { z } from 'zod';
import { marketWord } from '../categories.ts';
import { optionalCode, presentAmount, presentPrice, timestamp } from '../fields.ts';
import {
  classicDirection,
  executionField,
  feeOf,
  limitPrice,
  orderIdentity,
  orderOf,
  statusField,
  triggeredType,
} from './order-fields.ts';

const classicOrder = orderIdentity.extend({ side: sideField, orderType: executionField, cTime: timestamp });
const updatedAt = z.union([z.literal('').transform(() => null), timestamp]).nullish();

/** A spot order's fees are JSON inside a string, keyed by coin. The `newFees` entry repeats the others without naming their coins. */
const spotCharges = optionalText
  .transform((text) => (text ? parseJson(text) : {}))
  .pipe(z.record(z.string(), z.object({ feeCoinCode: optionalText, totalFee: optionalNumeric })))
  .transform((byCoin) =>
    Object.values(byCoin).map((fee) => ({ coin: fee.feeCoinCode, paid: fee.totalFee && -fee.totalFee })),
  );

const spotOrder = classicOrder.extend({
  status: statusField,
  size: numeric,
  priceAvg: presentPrice,
  baseVolume: presentAmount,
  triggerPrice: nonZeroNumeric,
  tpslType: optionalCode,
  feeDetail: spotCharges,
  uTime: updatedAt,
});

function toSpotOrder(row: z.output<typeof spotOrder>, price: number | null, averagePrice: number | null): Order {
  const { side, orderType, status, triggerPrice } = row;
  const { fee, currency, otherFees } = feeOf(row.feeDetail);
  return orderOf(row, {
    market: 'spot',
    side,
    type: triggerPrice === null && row.tpslType !== 'tpsl' ? orderType : triggeredType('stop', orderType),
    status,
    price: limitPrice(orderType, price),
    triggerPrice,
    averagePrice,
    [side === 'buy' && orderType === 'market' ? 'quoteQuantity' : 'quantity']: row.size,
    filled: row.baseVolume,
    fee,
    createdAt: row.cTime,
    filledAt: status === 'filled' ? (row.uTime ?? null) : null,
    extra: { fee_currency: currency, other_fees: otherFees },
  });
}

/** While an order is open, `priceAvg` is its limit price and `basePrice` its average fill. */
export const openSpotOrder = spotOrder
  .extend({ basePrice: nonZeroNumeric })
  .transform((row) => toSpotOrder(row, row.priceAvg, row.basePrice));

export const pastSpotOrder = spotOrder
  .extend({ price: presentPrice })
  .transform((row) => toSpotOrder(row, row.price, row.priceAvg));

export const spotTriggerOrder = classicOrder
  .extend({
    status: statusField,
    size: numeric,
    planType: lowerText,
    executePrice: nonZeroNumeric,
    triggerPrice: numeric,
  })
  .transform((row) =>
    orderOf(row, {
      market: 'spot',
      side: row.side,
      type: triggeredType('stop', row.orderType),
      status: row.status,
      price: limitPrice(row.orderType, row.executePrice),
      triggerPrice: row.triggerPrice,
      [row.planType === 'total' ? 'quoteQuantity' : 'quantity']: row.size,
      createdAt: row.cTime,
    }),
  );

const futuresFields = classicOrder.extend({
  tradeSide: present(optionalCode),
  posSide: optionalCode,
  posMode: optionalCode,
  reduceOnly: optionalCode,
  presetStopSurplusPrice: nonZeroNumeric,
  presetStopLossPrice: nonZeroNumeric,
});

export const futuresOrder = futuresFields
  .extend({
    status: statusField,
    size: numeric,
    price: presentPrice,
    priceAvg: nonZeroNumeric,
    baseVolume: presentAmount,
    fee: optionalNumeric,
    marginCoin: upperText.nullish(),
    uTime: updatedAt,
  })
  .transform((row) => {
    const { side, position, closes } = classicDirection(row, row.reduceOnly === 'yes');
    return orderOf(row, {
      market: marketWord('USDT-FUTURES', row.symbol),
      side,
      type: row.orderType,
      status: row.status,
      price: limitPrice(row.orderType, row.price),
      averagePrice: row.priceAvg,
      quantity: row.size,
      filled: row.baseVolume,
      fee: row.fee && -row.fee,
      createdAt: row.cTime,
      filledAt: row.status === 'filled' ? (row.uTime ?? null) : null,
      positionSide: position,
      reduceOnly: closes,
      extra: {
        fee_currency: row.fee ? (row.marginCoin ?? null) : null,
        position_side: position,
        reduce_only: closes,
        take_profit: row.presetStopSurplusPrice,
        stop_loss: row.presetStopLossPrice,
      },
    });
  });

const PLAN_KINDS = {
  normal_plan: 'stop',
  loss_plan: 'stop',
  pos_loss: 'stop',
  profit_plan: 'take_profit',
  pos_profit: 'take_profit',
  track_plan: 'trailing_stop',
  moving_plan: 'trailing_stop',
} as const;

const CLOSING_PLAN = /^(pos|profit|loss|moving)_/;

export const futuresPlanOrder = futuresFields
  .extend({
    planType: lowerText,
    planStatus: statusField,
    size: presentPrice,
    price: nonZeroNumeric,
    executePrice: nonZeroNumeric,
    triggerPrice: presentPrice,
    callbackRatio: nonZeroNumeric,
    stopSurplusTriggerPrice: nonZeroNumeric,
    stopLossTriggerPrice: nonZeroNumeric,
  })
  .transform((row) => {
    const isExit = CLOSING_PLAN.test(row.planType);
    const { side, position, closes } = classicDirection(row, isExit || row.reduceOnly === 'yes');
    // An exit with no size is for the whole position.
    const closesPosition = row.planType.startsWith('pos_') || (isExit && row.size === null);
    const kind = wordFor(PLAN_KINDS, row.planType);
    return orderOf(row, {
      market: marketWord('USDT-FUTURES', row.symbol),
      side,
      type: kind === 'stop' || kind === 'take_profit' ? triggeredType(kind, row.orderType) : kind,
      status: row.planStatus,
      price: limitPrice(row.orderType, row.executePrice ?? row.price),
      triggerPrice: row.triggerPrice,
      quantity: row.size,
      createdAt: row.cTime,
      positionSide: position,
      reduceOnly: closes,
      closesPosition,
      extra: {
        position_side: position,
        reduce_only: closes,
        whole_position: row.planType.startsWith('pos_') || null,
        callback_pct: row.callbackRatio,
        // On an order that closes a position, these fields only repeat its own trigger price.
        take_profit: isExit ? null : (row.stopSurplusTriggerPrice ?? row.presetStopSurplusPrice),
        stop_loss: isExit ? null : (row.stopLossTriggerPrice ?? row.presetStopLossPrice),
      },
    });
  });
