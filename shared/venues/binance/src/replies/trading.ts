import { isRecord } from '@marketglass/core/collections';
import {
  epochMs,
  identifier,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalText,
  sideField,
} from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';
import { rowsUnder } from './wallets.ts';

const symbol = z.string().min(1);

/** `BOTH` is the side of every row in one-way mode. */
const positionSide = optionalText.transform((side) => (side === 'LONG' ? 'long' : side === 'SHORT' ? 'short' : null));

const positionRow = z.object({
  symbol,
  positionAmt: numeric,
  entryPrice: nonZeroNumeric,
  markPrice: nonZeroNumeric,
  liquidationPrice: nonZeroNumeric,
  unRealizedProfit: numeric,
  leverage: optionalNumeric,
  marginType: optionalText,
  marginAsset: optionalText,
});
export type PositionRow = z.output<typeof positionRow>;
export const positionsReply = rowsOf(positionRow);

export const optionPositionsReply = rowsOf(
  z
    .object({
      symbol,
      side: z.enum(['LONG', 'SHORT']),
      quantity: numeric,
      entryPrice: nonZeroNumeric,
      markPrice: optionalNumeric,
      unrealizedPNL: numeric,
      quoteAsset: optionalText,
    })
    .transform(
      (row): PositionRow => ({
        ...row,
        positionAmt: (row.side === 'SHORT' ? -1 : 1) * Math.abs(row.quantity),
        unRealizedProfit: row.unrealizedPNL,
        marginAsset: row.quoteAsset,
        liquidationPrice: null,
        leverage: null,
        marginType: null,
      }),
    ),
);

export const symbolConfigReply = z.array(z.object({ symbol, marginType: z.string(), leverage: numeric }));

/** The fields that every order route names alike, or leaves out. */
const orderTerms = z.object({
  symbol,
  side: sideField,
  positionSide,
  price: nonZeroNumeric,
  avgPrice: nonZeroNumeric,
  executedQty: optionalNumeric,
  /** The coins filled so far, on COIN-M. */
  cumBase: optionalNumeric,
  reduceOnly: z.boolean().optional(),
  closePosition: z.boolean().optional(),
  trailingDelta: nonZeroNumeric,
  orderListId: optionalNumeric,
});

const orderRow = orderTerms.extend({
  orderId: identifier,
  clientOrderId: optionalText,
  type: z.string(),
  status: z.string(),
  origQty: numeric,
  stopPrice: nonZeroNumeric,
  time: epochMs,
});
export type OrderRow = z.output<typeof orderRow>;

/** Reads an order route that has its own names for some fields of a plain order. */
function orderRowNaming(names: Partial<Record<keyof OrderRow, string>>): z.ZodType<OrderRow> {
  const rename = (row: Record<string, unknown>) => ({
    ...row,
    ...Object.fromEntries(Object.entries(names).map(([ours, theirs]) => [ours, row[theirs]])),
  });
  return z.preprocess((row) => (isRecord(row) ? rename(row) : row), orderRow);
}

const ALGO_NAMES = { orderId: 'algoId', clientOrderId: 'clientAlgoId', status: 'algoStatus' };

export const ordersReply = rowsOf(orderRow);
export const optionOrdersReply = rowsOf(orderRowNaming({ origQty: 'quantity', time: 'createTime' }));
export const stopOrdersReply = rowsOf(
  orderRowNaming({
    ...ALGO_NAMES,
    type: 'orderType',
    origQty: 'quantity',
    stopPrice: 'triggerPrice',
    time: 'createTime',
  }),
);
export const conditionalOrdersReply = rowsOf(
  orderRowNaming({
    orderId: 'strategyId',
    clientOrderId: 'newClientStrategyId',
    type: 'strategyType',
    status: 'strategyStatus',
    time: 'bookTime',
  }),
);
export const slicedOrdersReply = rowsUnder(
  'orders',
  orderRowNaming({ ...ALGO_NAMES, type: 'algoType', origQty: 'totalQty', time: 'bookTime' }),
);

const fillTerms = z.object({ id: identifier, orderId: identifier, symbol, time: epochMs, price: numeric });
const feeTerms = { qty: numeric, commission: numeric, commissionAsset: z.string() };

export const spotFillsReply = rowsOf(
  fillTerms.extend({ ...feeTerms, isBuyer: z.boolean(), quoteQty: optionalNumeric }).transform((row) => ({
    ...row,
    side: row.isBuyer ? ('buy' as const) : ('sell' as const),
  })),
);

/** Only COIN-M has `baseQty`. Its `qty` is in contracts. */
export const futuresFillsReply = rowsOf(
  fillTerms.extend({ ...feeTerms, side: sideField, baseQty: optionalNumeric, realizedPnl: numeric }),
);

export const optionFillsReply = rowsOf(
  fillTerms.extend({
    side: sideField,
    quantity: numeric,
    fee: numeric,
    realizedProfit: numeric,
    quoteAsset: z.string(),
  }),
);
