// Rebuilds orders from their events, which tell all but an order's type, tag and quote.
import { multiply, sum } from '@marketglass/core/decimal';
import { readStatus } from './codes.ts';
import { eventFields, type OrderEvent, readEvent } from './events.ts';
import { forEachOf, optionalNumber } from './fields.ts';
import { isInformative, type LeanOrder, uniqueEvents } from './order.ts';
import { securityFromId } from './security.ts';

const FINAL_STATUSES = ['filled', 'canceled', 'rejected'];

function orderOfEvent(value: unknown, place: number): LeanOrder {
  const fields = eventFields(value);
  const event = readEvent(fields, place);
  return {
    id: event.orderId,
    security: securityFromId(event.securityId, event.ticker),
    type: null,
    status: readStatus(fields.status),
    quantity: optionalNumber(fields.quantity, 'quantity') ?? 0,
    price: 0,
    currency: event.currency,
    limitPrice: optionalNumber(fields.limitPrice, 'limitPrice') || null,
    triggerPrice: optionalNumber(fields.stopPrice ?? fields.triggerPrice, 'stopPrice') || null,
    createdAt: event.time,
    filledAt: null,
    tag: null,
    groupId: null,
    quote: null,
    mid: null,
    events: isInformative(event) ? [event] : [],
    algorithmId: event.algorithmId,
  };
}

const isOption = ({ security }: LeanOrder) => security.market?.endsWith('option') ?? false;

/** Adds what later events say of an order. */
function extend(orders: Map<number | null, LeanOrder>, later: LeanOrder): void {
  const order = orders.get(later.id);
  if (!order) return void orders.set(later.id, later);
  // On an exercise, one event is about the option and another about its underlying.
  if (later.security.id === order.security.id || isOption(later)) {
    order.security = later.security;
    order.quantity = later.quantity || order.quantity;
  }
  if (!FINAL_STATUSES.includes(order.status) || later.status === 'filled') order.status = later.status;
  order.createdAt = Math.min(order.createdAt, later.createdAt);
  order.currency ??= later.currency;
  order.limitPrice = later.limitPrice ?? order.limitPrice;
  order.triggerPrice = later.triggerPrice ?? order.triggerPrice;
  for (const event of later.events ?? []) order.events?.push(event);
}

function meanPrice(fills: OrderEvent[], filled: number): number {
  if (fills.length <= 1 || filled === 0) return fills[0]?.price ?? 0;
  return sum(fills.map(({ price, quantity }) => multiply(price, quantity))) / filled;
}

function settle(order: LeanOrder): LeanOrder {
  order.events = uniqueEvents(order.events ?? []);
  const fills = order.events.filter(({ quantity }) => quantity !== 0);
  const own = fills.filter(({ securityId }) => securityId === order.security.id);
  const delivery = fills.find(({ securityId }) => securityId !== order.security.id);
  const filled = sum(own.map(({ quantity }) => quantity));
  order.quantity ||= filled;
  order.price = meanPrice(own, filled);
  order.filledAt = fills.at(-1)?.time ?? null;
  // Only an exercise or an expiry closes an option at 0.
  if (isOption(order) && own.length > 0 && order.price === 0) {
    order.type = 'option_exercise';
    order.price = delivery?.price ?? 0;
  }
  return order;
}

const settled = (orders: Map<number | null, LeanOrder>) =>
  Array.from(orders.values(), settle).sort((a, b) => (a.id ?? 0) - (b.id ?? 0));

/** Reads an order-events file, whose sequence settles which of two fills at one instant came first. */
export function ordersOfEvents(list: unknown): LeanOrder[] {
  const orders = new Map<number | null, LeanOrder>();
  forEachOf(list, 'event', (event, place) => extend(orders, orderOfEvent(event, place)));
  return settled(orders);
}

/** Joins the files of several days, oldest first. An order that waited overnight is in more than one. */
export function joinDays(days: LeanOrder[][]): LeanOrder[] {
  if (days.length === 1) return days[0] ?? [];
  const orders = new Map<number | null, LeanOrder>();
  for (const order of days.flat()) extend(orders, { ...order, events: [...(order.events ?? [])] });
  return settled(orders);
}
