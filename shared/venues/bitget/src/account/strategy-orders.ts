// A unified account's orders that wait for a trigger or are worked over time.

import { nonZeroNumeric, sideField } from '@marketglass/gate/reply-fields';
import type { Order } from '@marketglass/markets/model/order';
import { z } from 'zod';
import { COIN_MARGINED, marketWord } from '../categories.ts';
import { optionalCode } from '../fields.ts';
import {
  executionField,
  limitPrice,
  orderOf,
  positionSideOf,
  statusField,
  tradeDirection,
  triggeredType,
} from './order-fields.ts';
import { type StrategyTerms, strategyParams } from './strategy-params.ts';
import { positionTerms, sizeOf, unifiedFields } from './unified-orders.ts';

/** Every `type` that the route takes, with its name in a warning. */
export const STRATEGY_NAMES: Record<string, string> = {
  tpsl: 'TP/SL orders',
  trigger: 'trigger orders',
  trailing_stop: 'trailing orders',
  oco: 'OCO orders',
  iceberg: 'iceberg orders',
  twap: 'TWAP orders',
};

const blankOr = <Value>(field: z.ZodType<Value>) => z.preprocess((value) => value || undefined, field.optional());

/** Older rows name neither their type nor their side or status. */
const strategyFields = unifiedFields.extend({
  type: optionalCode,
  side: blankOr(sideField),
  status: blankOr(statusField),
  triggerPrice: nonZeroNumeric,
  triggerOrderType: blankOr(executionField),
  triggerOrderPrice: nonZeroNumeric,
  tpOrderType: blankOr(executionField),
  tpLimitPrice: nonZeroNumeric,
  slOrderType: blankOr(executionField),
  slLimitPrice: nonZeroNumeric,
  ...strategyParams,
});

type StrategyRow = z.output<typeof strategyFields>;

/** The terms of a row that is neither a trigger order nor a TP/SL. */
function ownTerms(row: StrategyRow): StrategyTerms | undefined {
  const terms = row.trailingStopParams ?? row.ocoParams ?? row.icebergParams ?? row.twapParams;
  if (terms || row.type === null || row.type === 'tpsl' || row.type === 'trigger') return terms;
  const type = Object.hasOwn(STRATEGY_NAMES, row.type) ? row.type : `unknown_${row.type}`;
  return { type, price: null, triggerPrice: row.triggerPrice };
}

export const strategyRow = strategyFields.refine(
  (row) =>
    ownTerms(row) ?? (row.type === 'trigger' ? row.triggerPrice : (row.triggerPrice ?? row.stopLoss ?? row.takeProfit)),
  'no trigger price',
);

/** The route may ignore the `type` asked for, so the row's own fields decide whether it is a TP/SL. */
function isTpsl(row: StrategyRow, askedAs: string): boolean {
  const hasExits = row.stopLoss !== null || row.takeProfit !== null;
  if (row.type) return row.type === 'tpsl' && hasExits;
  return row.triggerPrice === null || (askedAs === 'tpsl' && hasExits && !row.side);
}

/** A row may hold a trigger, a stop-loss and a take-profit at once. The first of them that applies describes it. */
function leadingLeg(row: StrategyRow, isExit: boolean) {
  if (!isExit) return ['stop', row.triggerPrice, row.triggerOrderType, row.triggerOrderPrice] as const;
  if (row.stopLoss !== null) return ['stop', row.stopLoss, row.slOrderType, row.slLimitPrice] as const;
  return ['take_profit', row.takeProfit, row.tpOrderType, row.tpLimitPrice] as const;
}

function triggerTerms(row: StrategyRow, isExit: boolean): StrategyTerms {
  const [kind, triggerPrice, stated, price] = leadingLeg(row, isExit);
  const execution = stated ?? (price === null ? 'market' : 'limit');
  return { type: triggeredType(kind, execution), price: limitPrice(execution, price), triggerPrice };
}

function sideOf(row: StrategyRow, isExit: boolean, holdMode: string | null): Order['side'] {
  const { side, takeProfit, stopLoss } = row;
  const named = positionSideOf(row.posSide);
  if (isExit && named && holdMode === 'hedge_mode') return tradeDirection(named, true);
  // A row that names its type names its side too. Its `posSide` alone does not say whether it opens or closes.
  if (side || row.type) return side ?? 'unknown_side';
  // With no position side either, a take-profit above the stop-loss still shows that the position is a long.
  const bracketed = takeProfit && stopLoss ? (takeProfit > stopLoss ? 'long' : 'short') : null;
  const position = named ?? bracketed;
  return position ? tradeDirection(position, isExit || row.reduceOnly === 'yes') : 'unknown_side';
}

/** The rows do not say how the account holds positions, so `holdMode` comes from its settings. */
export function toStrategyOrder(row: StrategyRow, askedAs: string, holdMode: string | null): Order {
  const own = ownTerms(row);
  const isExit = !own && isTpsl(row, askedAs);
  const { sliceSize = null, extra, ...terms } = own ?? triggerTerms(row, isExit);
  const side = sideOf(row, isExit, holdMode);
  const { columns, ...position } = positionTerms(row, side, holdMode, isExit);
  const closesPosition = isExit && row.qty === null;
  return orderOf(row, {
    ...position,
    closesPosition,
    stopLegPrice: terms.type === 'oco' ? terms.triggerPrice : null,
    ...terms,
    // Either leg of an OCO order may be the one that trades.
    ...sizeOf(row, terms.type === 'oco' ? null : terms.price),
    market: marketWord(row.category, row.symbol),
    side,
    status: row.status ?? 'open',
    createdAt: row.createdTime,
    extra: {
      ...columns,
      whole_position: closesPosition || null,
      [row.category === COIN_MARGINED ? 'slice_quote_quantity' : 'slice_quantity']: sliceSize,
      ...extra,
    },
  });
}
