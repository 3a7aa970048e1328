import {
  epochMs,
  identifier,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalText,
  sideField,
  upperText,
} from '@marketglass/gate/reply-fields';
import { z } from 'zod';
import { attachedOrder, code, direction, flag } from './fields.ts';

export const LIMIT_ORDER = '76';
export const MARKET_ORDER = '77';
export const PEG_ORDER = '80';

const order = z
  .object({
    orderID: identifier,
    clOrderID: optionalText,
    symbol: upperText,
    side: sideField,
    orderType: code.transform(String),
    price: nonZeroNumeric,
    avgFilledPrice: nonZeroNumeric,
    timestamp: epochMs,
    /** Rows of the open list have `orderState`; a single order has `status`. */
    orderState: optionalText,
    status: code.nullish(),
    timeInForce: optionalText,
    triggerOrder: flag,
    triggered: flag,
    triggerOrderType: code.nullish(),
    triggerPrice: nonZeroNumeric,
    triggerOriginalPrice: nonZeroNumeric,
    triggerUseLastPrice: flag,
    trailValue: nonZeroNumeric,
    trailValueType: optionalText,
    pegPriceMin: nonZeroNumeric,
    pegPriceMax: nonZeroNumeric,
    ocoPeerOrderId: identifier.nullish().or(z.literal('')),
  })
  .refine((row) => row.orderState !== null || (row.status ?? null) !== null, 'it has no state')
  .refine((row) => row.orderType !== LIMIT_ORDER || row.price !== null || row.trailValue !== null, 'it has no price')
  .refine(
    (row) => !row.triggerOrder || (row.triggerOriginalPrice ?? row.triggerPrice ?? row.trailValue) !== null,
    'it has no trigger price',
  );

export const spotOrder = order
  .safeExtend({
    currentOrderBaseSize: nonZeroNumeric,
    currentOrderQuoteSize: nonZeroNumeric,
    remainingOrderBaseSize: optionalNumeric,
    remainingOrderQuoteSize: optionalNumeric,
    totalFilledBaseSize: numeric,
  })
  .refine((row) => (row.currentOrderBaseSize ?? row.currentOrderQuoteSize) !== null, 'it has no size');

/** Sizes are contracts. */
export const futuresOrder = order.safeExtend({
  currentOrderSize: numeric,
  totalFilledSize: numeric,
  remainingSize: optionalNumeric,
  contractSize: nonZeroNumeric,
  reduceOnly: flag,
  closeOrder: flag,
  positionDirection: direction,
  positionId: optionalText,
  takeProfitOrder: attachedOrder,
  stopLossOrder: attachedOrder,
});

export type OrderRow = z.output<typeof order>;
export type SpotOrderRow = z.output<typeof spotOrder>;
export type FuturesOrderRow = z.output<typeof futuresOrder>;
