import { groupBy, uniqueBy } from '@marketglass/core/collections';
import { divide, multiply, subtract, sum } from '@marketglass/core/decimal';
import type { Listing } from './listing.ts';
import type { OpenOrderFilter, Order } from './model/order.ts';
import type { Position } from './model/position.ts';

/** One account's open orders. Undefined where they could not be read at all. */
type SeenOrders = Pick<Listing<Order>, 'items' | 'complete'> | undefined;

function percentOf(part: number, whole: number): number | null {
  const percent = divide(multiply(part, 100), whole);
  // Adding 0 turns -0 into 0.
  return percent === null ? null : Number(percent.toFixed(2)) + 0;
}

/** How far the mark price may move against the position, in percent. Negative once it is past liquidation. */
export function liquidationDistancePct({ side, markPrice, liquidationPrice }: Position): number | null {
  if (markPrice === null || liquidationPrice === null || (side !== 'long' && side !== 'short')) return null;
  const room = subtract(markPrice, liquidationPrice);
  return percentOf(side === 'long' ? room : -room, markPrice);
}

const WAITS_FOR_TRIGGER = /^(stop|trigger|take_profit|unknown_trigger)/;

/** The price at which an order next acts: its trigger while that waits, and otherwise its limit. */
export function actingPrice({ type, price, triggerPrice, hasTriggered }: Order): number | null {
  if (hasTriggered) return price;
  return triggerPrice ?? (WAITS_FOR_TRIGGER.test(type ?? '') ? null : price);
}

/** How far the market must move to reach the order, in percent. Negative for an order below the market. */
export function orderDistancePct(order: Order, lastPrice: number | null | undefined): number | null {
  const target = actingPrice(order);
  return target === null || !lastPrice ? null : percentOf(subtract(target, lastPrice), lastPrice);
}

const differ = (a: string | null | undefined, b: string | null | undefined) => Boolean(a && b && a !== b);

/** In hedge mode a sell may open a short, which leaves the long as it is. */
function mayReduce(order: Order, position: Position): boolean {
  return (
    order.symbol === position.symbol &&
    order.side !== (position.side === 'long' ? 'buy' : 'sell') &&
    !differ(order.market, position.market) &&
    !differ(order.positionSide, position.side) &&
    !differ(order.positionId, position.id)
  );
}

const NEVER_A_STOP = /^(take_profit|twap|iceberg)/;

/** Whether the order trades when the price moves against the position. Null where that cannot be told. */
function firesOnLoss(order: Order, { side, markPrice }: Position): boolean | null {
  if (order.type === null && order.price === null && order.triggerPrice === null) return null;
  const type = order.type ?? '';
  if (type.startsWith('trailing_stop')) return true;
  const trigger = order.stopLegPrice ?? (NEVER_A_STOP.test(type) ? null : order.triggerPrice);
  if (trigger === null) return WAITS_FOR_TRIGGER.test(type) && !NEVER_A_STOP.test(type) ? null : false;
  // Some venues call every trigger order a stop, so the side of the price that it lies on decides.
  if (markPrice !== null) return side === 'long' ? trigger <= markPrice : trigger >= markPrice;
  return order.stopLegPrice || type.startsWith('stop') ? true : null;
}

/** Whether the position would be liquidated before the price reached the trigger. */
function isBeyondLiquidation(trigger: number | null | undefined, position: Position): boolean {
  const { side, liquidationPrice } = position;
  // The smaller leg of a hedge shares the larger one's liquidation price, which lies on its own winning side.
  if (!trigger || liquidationPrice === null || (liquidationDistancePct(position) ?? 0) <= 0) return false;
  return side === 'long' ? trigger <= liquidationPrice : trigger >= liquidationPrice;
}

/** Null for an order that may be a stop, but has a side or a status that we have no word for. */
function isStopFor(order: Order, position: Position): boolean | null {
  const mayBeWaiting = !order.hasTriggered && (order.status === 'open' || order.status.startsWith('unknown_'));
  const fires = mayBeWaiting && mayReduce(order, position) && firesOnLoss(order, position);
  if (!fires) return fires;
  if (isBeyondLiquidation(order.stopLegPrice ?? order.triggerPrice, position)) return false;
  return order.status === 'open' && !order.side.startsWith('unknown_') ? true : null;
}

/** An inverse contract is sized in the quote, and its size in coins moves with the price. So the quote size comes first. */
function quantityClosedBy(stop: Order, { quantity, value }: Position): number | null {
  if (stop.quoteQuantity === null || !value || quantity === null) return stop.quantity;
  return stop.quoteQuantity >= value ? quantity : divide(multiply(stop.quoteQuantity, quantity), value);
}

export interface StopCover {
  /** The share of the position that its stops would close, from 0 to 100. Null when it is unknown. */
  pct: number | null;
  /** The part of the position that no stop would close. */
  uncoveredQuantity: number | null;
}

const WHOLE: StopCover = { pct: 100, uncoveredQuantity: 0 };
const UNKNOWN: StopCover = { pct: null, uncoveredQuantity: null };

/** With orders missing, a stop that was not seen may still exist, so only a whole cover is known. */
export function stopCover(position: Position, orders: SeenOrders): StopCover {
  const { side, quantity, stopLoss } = position;
  if (side !== 'long' && side !== 'short') return UNKNOWN;
  const seen = orders?.items ?? [];
  // The position's own stop-loss may also be listed as an order. Then that order's size and state count instead.
  const isListed = seen.some(({ id }) => id === stopLoss?.orderId);
  const isInTime = stopLoss && !isBeyondLiquidation(stopLoss.triggerPrice, position);
  if (isInTime && !isListed && (!stopLoss.orderId || orders?.complete)) return WHOLE;

  const stops = uniqueBy(
    seen.filter((order) => isStopFor(order, position)),
    ({ id }) => id,
  );
  if (stops.some(({ closesPosition }) => closesPosition)) return WHOLE;
  const sizes = stops.map((stop) => quantityClosedBy(stop, position));
  const covered = sum(sizes.map((size) => size ?? 0));
  if (quantity && covered >= quantity) return WHOLE;
  if (!orders?.complete || sizes.includes(null) || seen.some((order) => isStopFor(order, position) === null)) {
    return UNKNOWN;
  }
  if (stops.length === 0) return { pct: 0, uncoveredQuantity: quantity };
  if (!quantity) return UNKNOWN;
  // Rounding must not make a partial cover read as whole, or as none.
  const pct = Math.min(99.99, Math.max(0.01, percentOf(covered, quantity) ?? 0));
  return { pct, uncoveredQuantity: subtract(quantity, covered) };
}

/** Asks for the orders that could cover the positions. Spot orders cannot cover a contract. */
export function stopsFilterFor(positions: readonly Position[]): OpenOrderFilter {
  const areContracts = positions.every(({ market }) => market === 'perpetual' || market === 'future');
  const positionCurrencies = [...new Set(positions.map(({ currency }) => currency))];
  return { needsOnlyStops: true, positionCurrencies, ...(areContracts && { market: 'futures' }) };
}

export type WithRisk<Held extends Position = Position> = Held & {
  liquidationDistancePct: number | null;
  stopCoveragePct: number | null;
  /** Whether it has stops that are no cover only because liquidation would come first. */
  hasStopBeyondLiquidation: boolean;
};

/** The two legs of a hedge on cross margin are liquidated together, when the price moves against the larger. */
function distanceOf(position: Position, sameMarket: readonly Position[]): number | null {
  const own = liquidationDistancePct(position);
  if (own === null || own >= 0 || position.marginMode === 'isolated') return own;
  const otherLeg = sameMarket.find(
    ({ side, marginMode, liquidationPrice }) =>
      side !== position.side && marginMode !== 'isolated' && liquidationPrice === position.liquidationPrice,
  );
  return (otherLeg && liquidationDistancePct(otherLeg)) ?? own;
}

/** `orders` must be those of the account that holds the positions. */
export function withRisk<Held extends Position>(positions: readonly Held[], orders: SeenOrders): WithRisk<Held>[] {
  const bySymbol = groupBy(orders?.items ?? [], ({ symbol }) => symbol);
  const legsBySymbol = groupBy(positions, ({ symbol }) => symbol);
  return positions.map((position) => {
    const ownOrders = orders && { ...orders, items: bySymbol.get(position.symbol) ?? [] };
    const { pct } = stopCover(position, ownOrders);
    const pctWithoutLiquidation = stopCover({ ...position, liquidationPrice: null }, ownOrders).pct;
    return {
      ...position,
      liquidationDistancePct: distanceOf(position, legsBySymbol.get(position.symbol) ?? []),
      stopCoveragePct: pct,
      hasStopBeyondLiquidation: (pctWithoutLiquidation ?? 0) > (pct ?? 0),
    };
  });
}

const LAST = Number.MAX_SAFE_INTEGER;
const coverRank = ({ side, stopCoveragePct }: WithRisk) => (side === 'flat' ? LAST : (stopCoveragePct ?? 0));

/** Nearest to liquidation first, then the least covered, then the largest. */
export function riskiestFirst(a: WithRisk, b: WithRisk): number {
  return (
    (a.liquidationDistancePct ?? LAST) - (b.liquidationDistancePct ?? LAST) ||
    coverRank(a) - coverRank(b) ||
    (b.value ?? 0) - (a.value ?? 0)
  );
}

/**
 * The price at which a cross wallet's spare margin is used up, if only this coin moves. `netCoins` is all that the wallet
 * gains when the coin rises by 1. Null if no move against the position would do it.
 */
export function priceThatUsesUp(spareMargin: number, netCoins: number, { side, markPrice }: Position): number | null {
  const isExposed = side === 'long' ? netCoins > 0 : netCoins < 0;
  const fall = divide(spareMargin, netCoins);
  if (!isExposed || markPrice === null || fall === null) return null;
  const price = subtract(markPrice, fall);
  return price > 0 ? Number(price.toPrecision(6)) : null;
}

/** The size in the base coin, negative for a short. */
export const signedQuantity = ({ side, quantity }: Position) => (quantity ?? 0) * (side === 'short' ? -1 : 1);
