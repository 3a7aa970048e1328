import { groupBy, uniqueBy } from '@marketglass/core/collections';
import { multiply, sum } from '@marketglass/core/decimal';
import { readMarket, readOrderType, readStatus } from './codes.ts';
import { type OrderEvent, readCurrency, readEvents } from './events.ts';
import { fieldsReader, isAbsent, optionalNumber, optionalText, readEach, readNumber, readTime } from './fields.ts';
import { interned } from './interning.ts';
import { readSecurity, type Security } from './security.ts';

export interface Fee {
  amount: number;
  currency: string | null;
}

/** An order. It must stay plain data, because replicas share it as JSON. */
export interface LeanOrder {
  /** Null in the orders CSV, which has none. */
  id: number | null;
  security: Security;
  type: string | null;
  status: string;
  /** Negative for a sale. */
  quantity: number;
  /** The mean fill price, or 0 if nothing filled. On an exercise it is the strike, or 0 if the option lapsed. */
  price: number;
  currency: string | null;
  limitPrice: number | null;
  triggerPrice: number | null;
  createdAt: number;
  filledAt: number | null;
  tag: string | null;
  /** Shared by the legs of a combo. */
  groupId: number | null;
  /** The ask for a buy, or the bid for a sell, when the order was sent. */
  quote: number | null;
  /** Halfway between the bid and the ask at that time. An order read back from a shared cache may lack it. */
  mid?: number | null;
  /** The fee of the whole order, where an orders CSV has a column for it. */
  fee?: Fee | null;
  /** The events that hold a fill, a fee or a message. Null when the source has no events for the order. */
  events: OrderEvent[] | null;
  algorithmId: string | null;
}

export const orderFields = fieldsReader('order', [
  'id',
  'symbol',
  'securityType',
  'type',
  'status',
  'quantity',
  'price',
  'priceCurrency',
  'limitPrice',
  'stopPrice',
  'triggerPrice',
  'time',
  'createdTime',
  'lastFillTime',
  'tag',
  'groupOrderManager',
  'orderSubmissionData',
  'events',
]);
const groupFields = fieldsReader('groupOrderManager', ['id', 'limitPrice']);
export const quoteFields = fieldsReader('orderSubmissionData', ['bidPrice', 'askPrice', 'lastPrice']);

export function isOrder(value: unknown): boolean {
  const { symbol, quantity, type } = orderFields(value);
  return symbol !== undefined && quantity !== undefined && type !== undefined;
}

export const isInformative = ({ quantity, fee, message }: OrderEvent) => quantity !== 0 || fee !== 0 || !!message;

/** A file may hold an event twice, or a whole run's file lie beside those of its days. */
export function uniqueEvents(events: OrderEvent[]): OrderEvent[] {
  const areDistinct = events.every(({ eventId }, at) => at === 0 || (eventId ?? 0) > (events[at - 1]?.eventId ?? 0));
  if (areDistinct) return events.slice();
  return uniqueBy(events, (event) => (event.eventId === null ? event : JSON.stringify({ ...event, place: 0 })));
}

function readOrder(value: unknown): LeanOrder {
  const order = orderFields(value);
  const group = groupFields(order.groupOrderManager);
  const quote = quoteFields(order.orderSubmissionData);
  const quantity = readNumber(order.quantity, 'quantity');
  const bid = optionalNumber(quote.bidPrice, 'bidPrice');
  const ask = optionalNumber(quote.askPrice, 'askPrice');
  const sidePrice = quantity > 0 ? ask : bid;
  const allEvents = readEvents(order.events);
  const events = allEvents.length > 0 ? uniqueEvents(allEvents.filter(isInformative)) : null;
  return {
    id: readNumber(order.id, 'id'),
    security: readSecurity(order.symbol, isAbsent(order.securityType) ? null : readMarket(order.securityType)),
    type: readOrderType(order.type),
    // Live results can hold a null status, which LEAN itself reads as canceled.
    status: order.status === null ? 'canceled' : readStatus(order.status),
    quantity,
    price: readNumber(order.price, 'price'),
    currency: readCurrency(order.priceCurrency) ?? events?.[0]?.currency ?? null,
    limitPrice:
      optionalNumber(order.limitPrice, 'limitPrice') || optionalNumber(group.limitPrice, 'limitPrice') || null,
    triggerPrice: optionalNumber(order.stopPrice ?? order.triggerPrice, 'stopPrice') || null,
    createdAt: readTime(order.time ?? order.createdTime, 'time'),
    filledAt: isAbsent(order.lastFillTime) ? null : readTime(order.lastFillTime, 'lastFillTime'),
    tag: interned(optionalText(order.tag, 'tag')),
    groupId: optionalNumber(group.id, 'groupOrderManager.id'),
    quote: (sidePrice === 0 ? optionalNumber(quote.lastPrice, 'lastPrice') : sidePrice) || null,
    // An option that nobody bids for has a bid of 0, but an ask of 0 means that there was no quote.
    mid: bid !== null && ask ? multiply(sum([bid, ask]), 0.5) : null,
    events,
    algorithmId: allEvents[0]?.algorithmId ?? null,
  };
}

export const lacksSecurityId = ({ security }: LeanOrder) => security.id === security.ticker;

/** An order that has only a ticker is of the security that the other orders give it, if they give it just one. */
function withSecurityIds(orders: LeanOrder[]): LeanOrder[] {
  if (!orders.some(lacksSecurityId)) return orders;
  const securities = orders.filter((order) => !lacksSecurityId(order)).map(({ security }) => security);
  const byTicker = groupBy(
    uniqueBy(securities, ({ id, ticker }) => id + ticker),
    ({ ticker }) => ticker,
  );
  return orders.map((order) => {
    const candidates = byTicker.get(order.security.ticker);
    return lacksSecurityId(order) && candidates?.length === 1 ? { ...order, security: candidates[0] } : order;
  });
}

export const readOrders = (orders: unknown): LeanOrder[] => withSecurityIds(readEach(orders, 'order', readOrder));
