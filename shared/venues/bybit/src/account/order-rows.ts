import { divide } from '@marketglass/core/decimal';
import { wordFor } from '@marketglass/gate/reply-fields';
import { blankOrder, type Order } from '@marketglass/markets/model/order';
import { type Category, marketTypeOf } from '../categories.ts';
import type { OrderRow, SpreadOrderRow, StrategyRow } from '../replies/trading.ts';

const STATUSES = { New: 'open', Untriggered: 'open', Triggered: 'open', PartiallyFilled: 'partially_filled' };

/** The start of a type such as `stop_market`. */
const TRIGGERS = {
  Stop: 'stop',
  StopLoss: 'stop',
  PartialStopLoss: 'stop',
  tpslOrder: 'stop',
  TakeProfit: 'take_profit',
  PartialTakeProfit: 'take_profit',
  MmRateClose: 'margin_close',
};

/** Spot orders with a take-profit leg and a stop-loss leg. */
const TWO_LEGGED = ['OcoOrder', 'BidirectionalTpslOrder'];

/** These are set on a position, and follow its size. */
const ON_WHOLE_POSITION = ['StopLoss', 'TakeProfit', 'TrailingStop'];

const STRATEGY_TYPES = { twap: 'twap', chaseOrder: 'chase', iceberg: 'iceberg', pov: 'pov' };
const PAUSED = 5;
const WAITING_FOR_TRIGGER = 6;

/** Running, stopped with orders still open, paused, and waiting. */
export const LIVE_STRATEGY_STATUSES = [2, 4, PAUSED, WAITING_FOR_TRIGGER];

const positionSideOf = (positionIdx: number | null) => ([null, 'long', 'short'] as const)[positionIdx ?? 0] ?? null;

function typeOf({ stopOrderType, orderType }: OrderRow): string {
  if (!stopOrderType || stopOrderType === 'UNKNOWN') return orderType;
  if (stopOrderType === 'TrailingStop') return 'trailing_stop';
  return TWO_LEGGED.includes(stopOrderType) ? 'oco' : `${wordFor(TRIGGERS, stopOrderType)}_${orderType}`;
}

function sizesOf(row: OrderRow, category: Category): Partial<Order> {
  const size = row.qty || null;
  if (category === 'inverse') {
    const price = row.price ?? row.triggerPrice;
    return { quoteQuantity: size, quantity: size && price && divide(size, price), filled: row.cumExecValue };
  }
  // A spot market buy is sized in the quote unless it says otherwise.
  const unit = row.marketUnit ?? (row.side === 'buy' ? 'quoteCoin' : 'baseCoin');
  const isInQuote = category === 'spot' && row.orderType === 'market' && unit === 'quoteCoin';
  return { [isInQuote ? 'quoteQuantity' : 'quantity']: size, filled: row.cumExecQty };
}

export function toSpreadOrder(row: SpreadOrderRow): Order {
  return {
    ...blankOrder,
    id: row.orderId,
    clientId: row.orderLinkId,
    symbol: row.symbol,
    market: 'spread',
    side: row.side,
    type: row.orderType,
    status: wordFor(STATUSES, row.orderStatus),
    price: row.price,
    quantity: row.qty,
    filled: row.cumExecQty,
    createdAt: row.createdTime,
  };
}

export function toOrder(row: OrderRow, category: Category): Order {
  const type = typeOf(row);
  const { takeProfit, stopLoss } = row;
  return {
    ...toSpreadOrder(row),
    market: marketTypeOf(category, row.symbol),
    type,
    quantity: null,
    ...sizesOf(row, category),
    triggerPrice: row.triggerPrice,
    averagePrice: row.avgPrice,
    reduceOnly: Boolean(row.reduceOnly || row.closeOnTrigger),
    closesPosition: category !== 'spot' && ON_WHOLE_POSITION.includes(row.stopOrderType ?? ''),
    positionSide: positionSideOf(row.positionIdx),
    // On any other order, `stopLoss` is a stop that will be placed only once the order fills.
    stopLegPrice: type === 'oco' ? stopLoss : null,
    hasTriggered: row.triggerPrice !== null && row.orderStatus !== 'Untriggered',
    ...(takeProfit || stopLoss ? { extra: { take_profit: takeProfit, stop_loss: stopLoss } } : {}),
  };
}

export function categoryOfStrategy({ category }: StrategyRow): Category {
  if (category.includes('SPOT')) return 'spot';
  return category.includes('INVERSE') ? 'inverse' : 'linear';
}

export function toStrategyOrder(row: StrategyRow): Order {
  const category = categoryOfStrategy(row);
  const { size, executedSize, executedAvgPrice } = row;
  const sizes =
    category === 'inverse'
      ? { quoteQuantity: size, filled: executedSize && executedAvgPrice && divide(executedSize, executedAvgPrice) }
      : { quantity: size, quoteQuantity: size ? null : row.positionValue, filled: executedSize };
  const progress = executedSize ? 'partially_filled' : 'open';
  return {
    ...blankOrder,
    ...sizes,
    id: row.strategyId,
    symbol: row.symbol,
    market: marketTypeOf(category, row.symbol),
    side: row.side,
    type: wordFor(STRATEGY_TYPES, row.strategyType),
    status: row.status === PAUSED ? 'paused' : progress,
    price: row.limitPrice,
    triggerPrice: row.triggerPrice,
    averagePrice: executedAvgPrice,
    createdAt: row.createdTimeE3,
    reduceOnly: row.reduceOnly ?? false,
    positionSide: positionSideOf(row.positionIdx),
    hasTriggered: row.triggerPrice !== null && row.status !== WAITING_FOR_TRIGGER,
  };
}
