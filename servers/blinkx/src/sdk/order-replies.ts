// Orders and trades in the shapes that BlinkX's SDK returns. An unused price is 0, not null.
import { formatIst, istMidnight } from '@marketglass/venue-blinkx';
import {
  type Fill,
  isPending,
  type OrderState,
  type OrderTerms,
  type PaperInstrument,
  type PaperOrder,
} from '../broker/model.ts';

const STATUSES = {
  trigger_pending: 'TRIGGER PENDING',
  open: 'OPEN',
  filled: 'COMPLETE',
  canceled: 'CANCELLED',
  rejected: 'REJECTED',
} as const;

/** The statuses that a real order passes through in an instant, and that only its history shows. */
const RECEIVED = ['PUT ORDER REQ RECEIVED', 'VALIDATION PENDING'];
const MODIFIED = ['MODIFY VALIDATION PENDING', 'MODIFY PENDING', 'MODIFIED'];

/** A token is a number wherever it can be, as in BlinkX's documented replies. */
export const tokenOf = ({ token }: PaperInstrument) => (/^-?\d{1,15}$/.test(token) ? Number(token) : token);

const namesOf = (instrument: PaperInstrument, terms: OrderTerms) => ({
  exchange: instrument.exchange,
  tradingsymbol: terms.symbol,
  instrument_token: tokenOf(instrument),
  transaction_type: terms.side.toUpperCase(),
  product: terms.product.toUpperCase(),
});

function orderReply(order: PaperOrder, { status, terms, message, time }: OrderState, orderTime: number) {
  const quantityIf = (...statuses: OrderState['status'][]) => (statuses.includes(status) ? terms.quantity : 0);
  const isRejected = status === 'rejected';
  return {
    order_id: order.id,
    exchange_order_id: isRejected ? null : order.id,
    parent_order_id: null,
    status: STATUSES[status] as string,
    status_message: isRejected || status === 'canceled' ? message : null,
    order_timestamp: formatIst(orderTime),
    exchange_timestamp: isRejected ? null : formatIst(time),
    variety: terms.variety,
    modified: order.modifications > 0,
    ...namesOf(order.instrument, terms),
    order_type: terms.type.toUpperCase(),
    validity: terms.validity.toUpperCase(),
    quantity: terms.quantity,
    disclosed_quantity: 0,
    price: terms.limit ?? 0,
    trigger_price: terms.trigger ?? 0,
    average_price: status === 'filled' ? (order.fill?.price ?? 0) : 0,
    filled_quantity: quantityIf('filled'),
    pending_quantity: quantityIf('open', 'trigger_pending'),
    cancelled_quantity: quantityIf('canceled'),
    tag: terms.tag,
  };
}

/** Those that are pending or changed today, each in its last state. */
export function todaysOrders(orders: PaperOrder[], now: number) {
  const midnight = istMidnight(now);
  return orders
    .filter((order) => isPending(order) || order.state.time >= midnight)
    .map((order) => orderReply(order, order.state, order.createdAt));
}

function passingStatuses(state: OrderState, before: OrderState | undefined): string[] {
  if (before) return state.terms === before.terms ? [] : MODIFIED;
  return state.status === 'rejected' ? RECEIVED : [...RECEIVED, 'OPEN PENDING'];
}

/** Oldest first. */
export function orderHistory(order: PaperOrder) {
  const states = [...order.history, order.state];
  return states.flatMap((state, index) => {
    const waiting = orderReply(order, { ...state, status: 'open' }, state.time);
    const passing = passingStatuses(state, states[index - 1]).map((status) => ({ ...waiting, status }));
    return [...passing, orderReply(order, state, state.time)];
  });
}

export function tradeReply({ orderId, instrument, terms, price, time }: Fill) {
  const timestamp = formatIst(time);
  return {
    trade_id: orderId,
    order_id: orderId,
    exchange_order_id: orderId,
    ...namesOf(instrument, terms),
    quantity: terms.quantity,
    average_price: price,
    fill_timestamp: timestamp,
    order_timestamp: timestamp.slice(-8),
    exchange_timestamp: timestamp,
  };
}
