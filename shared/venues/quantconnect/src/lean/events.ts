import { readStatus } from './codes.ts';
import { fieldsReader, optionalNumber, optionalText, readEach, readNumber, readText, readTime } from './fields.ts';
import { interned } from './interning.ts';

export interface OrderEvent {
  orderId: number;
  /** The event's number within its order. */
  eventId: number | null;
  /** The run or live deployment that it belongs to. */
  algorithmId: string | null;
  /** The event's index in the order-events file, or 0 for an event that came inside its order. */
  place: number;
  securityId: string;
  ticker: string | null;
  time: number;
  /** The filled quantity, which is negative for a sale and 0 unless the event is a fill. */
  quantity: number;
  price: number;
  currency: string | null;
  fee: number;
  feeCurrency: string | null;
  message: string | null;
}

export const eventFields = fieldsReader('event', [
  'orderId',
  'orderEventId',
  'algorithmId',
  'symbol',
  'symbolValue',
  'time',
  'status',
  'fillQuantity',
  'fillPrice',
  'fillPriceCurrency',
  'orderFeeAmount',
  'orderFeeCurrency',
  'message',
  'quantity',
  'limitPrice',
  'stopPrice',
  'triggerPrice',
]);

/** QCC is LEAN's word for "no currency". */
export function readCurrency(value: unknown): string | null {
  return value === 'QCC' ? null : (optionalText(value, 'currency')?.slice(0, 20) ?? null);
}

export const isEvent = (value: unknown) => eventFields(value).orderId !== undefined;

export type EventFields = ReturnType<typeof eventFields>;

export function readEvent(event: EventFields, place: number): OrderEvent {
  const status = readStatus(event.status);
  const isFill = status === 'filled' || status === 'partially_filled';
  return {
    orderId: readNumber(event.orderId, 'orderId'),
    eventId: optionalNumber(event.orderEventId, 'orderEventId'),
    algorithmId: interned(optionalText(event.algorithmId, 'algorithmId')),
    place,
    securityId: interned(readText(event.symbol, 'symbol')),
    ticker: interned(optionalText(event.symbolValue, 'symbolValue')),
    time: readTime(event.time, 'time'),
    quantity: isFill ? readNumber(event.fillQuantity, 'fillQuantity') : 0,
    price: isFill ? readNumber(event.fillPrice, 'fillPrice') : 0,
    currency: readCurrency(event.fillPriceCurrency),
    fee: optionalNumber(event.orderFeeAmount, 'orderFeeAmount') ?? 0,
    feeCurrency: readCurrency(event.orderFeeCurrency),
    message: interned(optionalText(event.message, 'message')),
  };
}

export const readEvents = (list: unknown): OrderEvent[] =>
  readEach(list, 'event', (event) => readEvent(eventFields(event), 0));
