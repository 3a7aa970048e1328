// Files come from any LEAN and may have been reworked, so `readOrders` lets much be absent. In a reply of the API the
// same gap means damage, and would be read as a fact: no fee, no tag, or another security.
import { eventFields } from './events.ts';
import { forEachOf, Malformed, readEach } from './fields.ts';
import { messageOn } from './fills.ts';
import { type LeanOrder, orderFields, quoteFields, readOrders } from './order.ts';
import { requireIdAndTicker } from './security.ts';

const eventsOf = (order: unknown) => readEach(orderFields(order).events, 'event', eventFields);

/** LEAN writes both of these fields or neither. */
function requireBoth<Name extends string>(fields: Partial<Record<Name, unknown>>, one: Name, other: Name): void {
  if ((fields[one] === undefined) === (fields[other] === undefined)) return;
  throw new Malformed(`${fields[one] === undefined ? one : other} is missing`);
}

/** A number or a name that we do not know may be a new code. Other text cannot be one. */
function requireCode(name: string, word: string | null): void {
  if (word !== null && /^unknown_(?![\w -]+$)/.test(word))
    throw new Malformed(`${name} is neither a number nor a name`);
}

function requireWhole(sent: unknown, { type, status, security }: LeanOrder): void {
  const { symbol, orderSubmissionData } = orderFields(sent);
  requireIdAndTicker(symbol);
  requireCode('type', type);
  requireCode('status', status);
  requireCode('securityType', security.market);
  requireBoth(quoteFields(orderSubmissionData), 'bidPrice', 'askPrice');
  for (const event of eventsOf(sent)) {
    if (event.orderFeeCurrency !== 'QCC') requireBoth(event, 'orderFeeAmount', 'orderFeeCurrency');
  }
}

export function readSentOrders(page: unknown[]): LeanOrder[] {
  const orders = readOrders(page);
  forEachOf(orders, 'order', (order, index) => requireWhole(page[index], order as LeanOrder));
  return orders;
}

const PRICES_OF_TYPE: Record<string, ('limitPrice' | 'stopPrice' | 'triggerPrice')[]> = {
  limit: ['limitPrice'],
  stop_market: ['stopPrice'],
  stop_limit: ['stopPrice', 'limitPrice'],
  limit_if_touched: ['triggerPrice', 'limitPrice'],
  combo_leg_limit: ['limitPrice'],
  trailing_stop: ['stopPrice'],
};
const ENDED = ['filled', 'canceled', 'rejected'];

/**
 * One LEAN wrote all of a backtest's orders, so the rest of a page shows what an order must have. An old LEAN leaves
 * out an empty tag or message, so a missing one is damage only beside one that was written empty.
 */
export function readBacktestOrders(page: unknown[]): LeanOrder[] {
  const orders = readSentOrders(page);
  const sent = page.map(orderFields);
  const writesEveryTag = sent.some(({ tag }) => tag === '');
  const writesEveryMessage = page.flatMap(eventsOf).some(({ message }) => message === null);
  const hasEvents = orders.some(({ events }) => events !== null);
  const hasQuotes = orders.some(({ quote }) => quote !== null);

  const gaps = orders.map((order, index) => {
    const { type, status, events, groupId } = order;
    const fields = sent[index] ?? {};
    // LEAN gives an order its empty tag only once it has accepted it.
    if (writesEveryTag && fields.tag === undefined && status !== 'rejected') return 'tag';
    if (hasQuotes && fields.orderSubmissionData === undefined) return 'orderSubmissionData';
    if (hasEvents && events === null && ENDED.includes(status)) return 'events';
    if (type?.startsWith('combo_') && groupId === null) return 'groupOrderManager.id';
    const lacksReason = writesEveryMessage && status === 'rejected' && messageOn(order) === null;
    if (lacksReason && eventsOf(fields).some(({ message }) => message === undefined)) return "an event's message";
    return PRICES_OF_TYPE[type ?? '']?.find((name) => fields[name] === undefined);
  });
  const at = gaps.findIndex((gap) => gap !== undefined);
  if (at >= 0) throw new Malformed(`in order ${at + 1}, ${gaps[at]} is missing`);
  return orders;
}
