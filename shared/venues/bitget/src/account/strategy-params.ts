// Trailing, OCO, iceberg and TWAP orders keep their figures under a key of their own.

import { nonZeroNumeric } from '@marketglass/gate/reply-fields';
import type { Extra } from '@marketglass/markets/model/order';
import { z } from 'zod';
import { optionalCode } from '../fields.ts';
import { limitPrice } from './order-fields.ts';

export interface StrategyTerms {
  type: string;
  price: number | null;
  triggerPrice: number | null;
  /** The size of each slice of an iceberg order, in the same unit as the order's size. */
  sliceSize?: number | null;
  extra?: Extra;
}

/** The key holds a list of one object, or the bare object. On orders of another type it is null. */
function paramsOf<Params extends object>(params: z.ZodType<Params>, toTerms: (params: Params) => StrategyTerms) {
  return z
    .union([
      z
        .array(params)
        .max(1)
        .transform(([only]) => only),
      params,
    ])
    .nullish()
    .transform((found) => (found && Object.values(found).some(Boolean) ? toTerms(found) : undefined));
}

export const strategyParams = {
  trailingStopParams: paramsOf(
    z.object({
      activationPrice: nonZeroNumeric,
      trailType: optionalCode,
      trailVariance: nonZeroNumeric,
      preOrderType: optionalCode,
      preOrderPrice: nonZeroNumeric,
    }),
    (trail) => ({
      type: 'trailing_stop',
      price: limitPrice(trail.preOrderType, trail.preOrderPrice),
      triggerPrice: trail.activationPrice,
      extra: {
        callback_pct: trail.trailType === 'ratio' ? trail.trailVariance : null,
        callback_distance: trail.trailType === 'spread' ? trail.trailVariance : null,
      },
    }),
  ),
  ocoParams: paramsOf(
    z
      .object({
        ocoLimitPrice: nonZeroNumeric,
        ocoTriggerPrice: nonZeroNumeric,
        ocoOrderType: optionalCode,
        ocoOrderPrice: nonZeroNumeric,
      })
      .refine((oco) => oco.ocoTriggerPrice || !oco.ocoLimitPrice, 'no trigger price'),
    (oco) => ({
      type: 'oco',
      price: oco.ocoLimitPrice,
      triggerPrice: oco.ocoTriggerPrice,
      extra: { stop_limit_price: limitPrice(oco.ocoOrderType, oco.ocoOrderPrice) },
    }),
  ),
  icebergParams: paramsOf(
    z.object({
      qtyPerOrder: nonZeroNumeric,
      splitOrderNumbers: nonZeroNumeric,
      fixedPrice: nonZeroNumeric,
      priceLimit: nonZeroNumeric,
    }),
    (iceberg) => ({
      type: 'iceberg',
      price: iceberg.fixedPrice,
      triggerPrice: null,
      sliceSize: iceberg.qtyPerOrder,
      extra: { slices: iceberg.splitOrderNumbers, price_limit: iceberg.priceLimit },
    }),
  ),
  twapParams: paramsOf(
    z.object({
      duration: nonZeroNumeric,
      interval: nonZeroNumeric,
      twapTriggerPrice: nonZeroNumeric,
      twapTerminationPrice: nonZeroNumeric,
    }),
    (twap) => ({
      type: 'twap',
      price: null,
      triggerPrice: twap.twapTriggerPrice,
      extra: {
        duration_minutes: twap.duration,
        interval_seconds: twap.interval,
        termination_price: twap.twapTerminationPrice,
      },
    }),
  ),
};
