import {
  identifier,
  numeric,
  optionalNumeric,
  optionalText,
  present,
  sideField,
  upperText,
} from '@marketglass/gate/reply-fields';
import type { Fill } from '@marketglass/markets/model/fill';
import { z } from 'zod';
import { COIN_MARGINED, isFutures, marketWord } from '../categories.ts';
import { coinsAt } from '../coin-margined.ts';
import { optionalCode, timestamp } from '../fields.ts';
import { type Charge, classicDirection, feeOf } from './order-fields.ts';
import { unifiedCharges } from './unified-orders.ts';

const sharedFields = z.object({ orderId: identifier, symbol: upperText, side: sideField, tradeScope: optionalCode });

/** A fee paid is negative, but one paid in BGB is reported with either sign. */
const classicCharge = z
  .object({ feeCoin: optionalText, totalFee: optionalNumeric, deduction: optionalCode })
  .transform(({ feeCoin, totalFee, deduction }): Charge => {
    return { coin: feeCoin, paid: totalFee && (deduction === 'yes' ? Math.abs(totalFee) : -totalFee) };
  });

type OwnPart = Omit<Fill, 'orderId' | 'symbol' | 'fee' | 'feeCurrency'>;

function fillOf(row: z.output<typeof sharedFields>, charges: Charge[], own: OwnPart): Fill {
  const { fee, currency, otherFees } = feeOf(charges);
  const extra = { other_fees: otherFees, liquidity: row.tradeScope, ...own.extra };
  return { ...own, orderId: row.orderId, symbol: row.symbol, fee, feeCurrency: currency, extra };
}

export const spotFill = sharedFields
  .extend({
    tradeId: identifier,
    cTime: timestamp,
    priceAvg: numeric,
    size: numeric,
    feeDetail: classicCharge.nullable(),
  })
  .transform((row) =>
    fillOf(row, row.feeDetail ? [row.feeDetail] : [], {
      id: row.tradeId,
      time: row.cTime,
      market: 'spot',
      side: row.side,
      price: row.priceAvg,
      quantity: row.size,
      realizedPnl: null,
    }),
  );

export const futuresFill = sharedFields
  .extend({
    tradeId: identifier,
    cTime: timestamp,
    price: numeric,
    baseVolume: numeric,
    feeDetail: z.array(classicCharge).nullable(),
    profit: optionalNumeric,
    tradeSide: present(optionalCode),
    posMode: optionalCode,
  })
  .transform((row) => {
    const { side, position } = classicDirection(row);
    return fillOf(row, row.feeDetail ?? [], {
      id: row.tradeId,
      time: row.cTime,
      market: marketWord('USDT-FUTURES', row.symbol),
      side,
      price: row.price,
      quantity: row.baseVolume,
      realizedPnl: row.profit,
      extra: { position_side: position, liquidation: /^(burst|reduce)_/.test(row.tradeSide ?? '') || null },
    });
  });

export const unifiedFill = sharedFields
  .extend({
    execId: identifier,
    category: upperText,
    createdTime: timestamp,
    execPrice: numeric,
    execQty: numeric,
    feeDetail: unifiedCharges,
    execPnl: optionalNumeric,
  })
  .transform((row) =>
    fillOf(row, row.feeDetail, {
      id: row.execId,
      time: row.createdTime,
      market: marketWord(row.category, row.symbol),
      side: row.side,
      price: row.execPrice,
      ...(row.category === COIN_MARGINED
        ? { quantity: coinsAt(row.execPrice, row.execQty), extra: { quote_quantity: row.execQty } }
        : { quantity: row.execQty }),
      realizedPnl: isFutures(row.category) ? row.execPnl : null,
    }),
  );
