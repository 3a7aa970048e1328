import { multiply, subtract, sum } from '@marketglass/core/decimal';
import type { OrderEvent } from './events.ts';
import type { Fee, LeanOrder } from './order.ts';
import { readOption, type Security, securityFromId } from './security.ts';

export interface Fill {
  order: LeanOrder;
  /** On an exercise, this may be the underlying. */
  security: Security;
  /** The time of the fill, or of the order's creation if the source has no fill time. */
  time: number;
  /** The index of the fill's event, which orders the fills of one instant. */
  place: number;
  /** Negative for a sale. */
  quantity: number;
  price: number;
  currency: string | null;
  /** Null when the source does not say. */
  fee: Fee | null;
}

export const NO_FEE: Fee = { amount: 0, currency: null };

/** How much of its underlying one contract delivers. Index options settle in cash. */
const DELIVERED_PER_CONTRACT: Record<string, number> = { option: 100, future_option: 1 };

export const isExercise = (order: LeanOrder) => order.type === 'option_exercise';

/** An order that ended, or still waits, after part of it filled. Only its events tell how much. */
const isPartlyFilled = (order: LeanOrder) =>
  order.status === 'partially_filled' || (order.status === 'canceled' && order.price !== 0 && order.filledAt !== null);

const eventsShowFills = (order: LeanOrder) => order.events?.some((event) => event.quantity !== 0) ?? false;

export const hasUnknownFills = (order: LeanOrder) => isPartlyFilled(order) && !eventsShowFills(order);

function fillFromEvent(order: LeanOrder, event: OrderEvent): Fill {
  const { securityId, ticker, time, place, quantity, price, currency } = event;
  const fee = event.fee === 0 ? NO_FEE : { amount: event.fee, currency: event.feeCurrency };
  const isUnderlying = isExercise(order) && securityId !== order.security.id;
  const security = isUnderlying ? securityFromId(securityId, ticker) : order.security;
  return { order, security, time, place, quantity, price, currency: currency ?? order.currency, fee };
}

function fillsFromOrder(order: LeanOrder): Fill[] {
  if (order.status !== 'filled') return [];
  const { security, quantity, price, currency } = order;
  const time = order.filledAt ?? order.createdAt;
  const fill = { order, security, time, place: 0, quantity, price, currency, fee: order.fee ?? null };
  if (!isExercise(order)) return [fill];
  // The option closes at 0. The order's price is the strike, at which the underlying changes hands.
  const option = readOption(security);
  const size = DELIVERED_PER_CONTRACT[security.market ?? ''];
  const closing = { ...fill, price: 0 };
  if (price === 0 || !option || !size) return [closing];
  return [
    closing,
    {
      ...fill,
      fee: fill.fee && NO_FEE,
      security: option.underlying,
      quantity: multiply(quantity, option.isPut ? size : -size),
    },
  ];
}

export function fillsOf(order: LeanOrder): Fill[] {
  const events = order.events?.filter((event) => event.quantity !== 0) ?? [];
  return events.length > 0 ? events.map((event) => fillFromEvent(order, event)) : fillsFromOrder(order);
}

export const hasFillTime = ({ order }: Fill) => order.filledAt !== null || eventsShowFills(order);

const IMMEDIATE_TYPES: (string | null)[] = ['market', 'combo_market', 'option_exercise'];

/** Whether the fill may have come long after its order, at a time that the source does not give. */
export const isUndated = (fill: Fill) => !hasFillTime(fill) && !IMMEDIATE_TYPES.includes(fill.order.type);

/** Whether this is the underlying, changing hands on an exercise. */
export const isDelivery = ({ order, security }: Fill) => isExercise(order) && security.id !== order.security.id;

/** LEAN's words on an exercise are like `Automatic Exercise. Underlying: 4839.81`, or start with `Assigned` or `OTM`. */
const EXERCISED = /Automatic (Exercise|Assignment)|Assigned\./;
const UNDERLYING_PRICE = /Underlying: (\d{1,12}(?:\.\d{1,28})?)(?!,?\d)/;

/**
 * The cash that an index option settles for, in points of the index. LEAN fills it at 0 and pays this apart.
 * It is 0 for any other fill, and null where the option was in the money but the index's level is not recorded.
 */
export function settlementOf({ order, security }: Fill): number | null {
  if (!isExercise(order) || security.market !== 'index_option') return 0;
  const words = [...(order.events ?? []).map(({ message }) => message), order.tag].join(' ');
  if (order.price === 0 && !EXERCISED.test(words)) return 0;
  const option = readOption(security);
  const level = UNDERLYING_PRICE.exec(words)?.[1];
  // NQX is struck on a fifth of the index whose level LEAN records.
  if (!option || !level || option.underlying.ticker === 'NQX') return null;
  const settlement = option.isPut ? subtract(option.strike, level) : subtract(level, option.strike);
  return settlement > 0 ? settlement : null;
}

/** The price at which a fill closes a position. */
export function closingPriceOf(fill: Fill): number | null {
  const settlement = settlementOf(fill);
  return settlement === 0 ? fill.price : settlement;
}

/** Each fee charged, in order; null when the source does not say. */
export function feesOf(order: LeanOrder): Fee[] | null {
  if (order.fee) return order.fee.amount === 0 ? [] : [order.fee];
  const lacksItsFills = (order.status === 'filled' || isPartlyFilled(order)) && !eventsShowFills(order);
  if (!order.events || lacksItsFills) return null;
  return order.events
    .filter(({ fee }) => fee !== 0)
    .map(({ fee, feeCurrency }) => ({ amount: fee, currency: feeCurrency }));
}

/** Null when any is unknown, or when they are in several currencies. */
export function addFees(fees: readonly (Fee | null)[] | null): Fee | null {
  if (!fees || fees.includes(null)) return null;
  const charged = fees.filter((fee): fee is Fee => fee?.amount !== 0);
  const [first = NO_FEE] = charged;
  if (charged.length <= 1) return first;
  if (charged.some(({ currency }) => currency !== first.currency)) return null;
  return { amount: sum(charged.map(({ amount }) => amount)), currency: first.currency };
}

export const messageOn = (order: LeanOrder) => order.events?.findLast((event) => event.message)?.message ?? null;
