import { subtract, sum } from '@marketglass/core/decimal';
import type { BtseOrder } from './order-mapping.ts';
import type { BtsePosition } from './positions.ts';

function isStopFor(position: BtsePosition, order: BtseOrder): boolean {
  const { markPrice, side } = position;
  const { type, triggerPrice } = order;
  const isOnPosition = order.positionId === null || position.id === null || order.positionId === position.id;
  const closes = order.symbol === position.symbol && order.side === (side === 'long' ? 'sell' : 'buy') && isOnPosition;
  if (!closes || !order.isWaiting || order.status !== 'open') return false;
  if (type === 'trailing_stop' || type?.startsWith('stop_')) return true;
  // A trigger of no stated kind is a stop when it lies on the losing side of the price.
  if (type?.startsWith('take_profit') || triggerPrice === null || markPrice === null) return false;
  return side === 'long' ? triggerPrice < markPrice : triggerPrice > markPrice;
}

export interface Exposure {
  cover: 'none' | 'partial';
  /** The part of the position that no stop would close. */
  quantity: number | null;
}

/** The part of a position that its stops leave open, or undefined if they would close all of it. */
export function exposureOf(position: BtsePosition, orders: readonly BtseOrder[]): Exposure | undefined {
  const { stopLoss, quantity } = position;
  // A position's own stop-loss may be absent from the order list. Where it is listed, its size and state count.
  if (stopLoss && !orders.some(({ id }) => id === stopLoss.orderId)) return undefined;
  const stops = orders.filter((order) => isStopFor(position, order));
  if (stops.length === 0) return { cover: 'none', quantity };
  if (stops.some(({ closesPosition }) => closesPosition)) return undefined;
  const left = quantity === null ? null : subtract(quantity, sum(stops.map((stop) => stop.quantity ?? 0)));
  return left !== null && left <= 0 ? undefined : { cover: 'partial', quantity: left };
}
