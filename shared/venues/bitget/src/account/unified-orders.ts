import { nonZeroNumeric, optionalNumeric, optionalText, sideField, upperText } from '@marketglass/gate/reply-fields';
import type { Order } from '@marketglass/markets/model/order';
import { z } from 'zod';
import { COIN_MARGINED, isFutures, marketWord } from '../categories.ts';
import { coinsAt } from '../coin-margined.ts';
import { optionalCode, presentAmount, presentPrice, timestamp } from '../fields.ts';
import {
  executionField,
  feeOf,
  limitPrice,
  orderIdentity,
  orderOf,
  positionClosedBy,
  positionSideOf,
  statusField,
} from './order-fields.ts';

/** Unlike a classic account's, a fee paid is positive here. */
export const unifiedCharges = z
  .array(z.object({ feeCoin: optionalText, fee: optionalNumeric }))
  .nullish()
  .transform((fees) => (fees ?? []).map(({ feeCoin, fee }) => ({ coin: feeCoin, paid: fee })));

export const unifiedFields = orderIdentity.extend({
  category: upperText,
  qty: presentPrice,
  posSide: optionalCode,
  reduceOnly: optionalCode,
  takeProfit: nonZeroNumeric,
  stopLoss: nonZeroNumeric,
  createdTime: timestamp,
});

type UnifiedFields = z.output<typeof unifiedFields>;

/**
 * In hedge mode `posSide` names the position. In one-way mode it only mirrors `side`, so the position is known only
 * for an order that must close one: any other may open, close or reverse.
 */
export function positionTerms(row: UnifiedFields, side: Order['side'], holdMode: string | null, mustClose = false) {
  const named = positionSideOf(row.posSide);
  const isHedged = holdMode === 'hedge_mode';
  const closes = mustClose || row.reduceOnly === 'yes' || (named !== null && named === positionClosedBy(side));
  const isStated = isHedged ? named !== null && positionClosedBy(side) !== null : row.reduceOnly !== null;
  const isKnown = isFutures(row.category) && (closes || isStated);
  const closed = closes && isKnown ? positionClosedBy(side) : null;
  const positionSide = isHedged ? named : closed;
  const columns = {
    position_side: positionSide,
    reduce_only: isKnown ? closes : null,
    take_profit: row.takeProfit,
    stop_loss: row.stopLoss,
  };
  return { positionSide, reduceOnly: isKnown && closes, columns };
}

/** A coin-margined order is sized in USD. Its size in coins is known only where the price that it trades at is. */
export function sizeOf({ category, qty }: UnifiedFields, price: number | null) {
  return category === COIN_MARGINED ? { quantity: coinsAt(price, qty), quoteQuantity: qty } : { quantity: qty };
}

/** Here `side` is the direction of the trade itself, in hedge mode too. */
export const unifiedOrder = unifiedFields
  .extend({
    side: sideField,
    holdMode: optionalCode,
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
    const price = limitPrice(orderType, row.price);
    const { columns, ...position } = positionTerms(row, side, row.holdMode);
    return orderOf(row, {
      ...position,
      market: marketWord(row.category, row.symbol),
      side,
      type: orderType,
      status: orderStatus,
      price,
      averagePrice: row.avgPrice,
      ...(isSizedInQuote
        ? { quoteQuantity: row.amount ?? row.qty }
        : sizeOf(row, orderStatus === 'filled' ? row.avgPrice : price)),
      filled: row.category === COIN_MARGINED ? coinsAt(row.avgPrice, row.cumExecQty) : row.cumExecQty,
      fee,
      createdAt: row.createdTime,
      filledAt: orderStatus === 'filled' ? (row.updatedTime ?? null) : null,
      extra: { fee_currency: currency, other_fees: otherFees, ...columns },
    });
  });
