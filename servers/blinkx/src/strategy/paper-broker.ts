import { multiply, sum } from '@marketglass/core/decimal';
import { invalidInput } from '@marketglass/core/errors';
import { DAY } from '@marketglass/core/time';
import { blankOrder, type Order } from '@marketglass/exchange/model/order';
import { istMidnight } from '../adapter/market-hours.ts';
import type { Tick } from '../prices/source.ts';
import { Ledger } from './ledger.ts';
import type { OrderKeywords, Ticket } from './ticket.ts';

export interface Costs {
  /** In rupees. */
  perTrade: number;
  percent: number;
}

interface Resting {
  order: Order;
  ticket: Ticket;
  key: string;
  placedAt: number;
}

/** Fills whole orders at the last price, with no spread, queue or margin. It lives outside the sandbox. */
export class PaperBroker {
  readonly orders: Order[] = [];
  readonly ledger = new Ledger();
  readonly lastPrices = new Map<string, number>();
  readonly #costs: Costs;
  #resting: Resting[] = [];

  constructor(costs: Costs) {
    this.#costs = costs;
  }

  /** Throws the reason for a rejection. */
  place(ticket: Ticket, key: string, time: number, note?: string): Order {
    const { symbol, side, quantity, limit, product, validity } = ticket;
    const last = this.lastPrices.get(key);
    if (last === undefined && limit === null)
      throw invalidInput(`There is no price for ${key} yet, so a MARKET order cannot fill.`);
    const order = this.#add(time, {
      symbol,
      side,
      quantity,
      price: limit,
      type: limit === null ? 'market' : 'limit',
      extra: { price_key: key, product, validity, message: note ?? null },
    });
    const placed = { order, ticket, key, placedAt: time };
    if (last !== undefined && reaches(ticket, last)) this.#fill(placed, last, time);
    else if (validity === 'ioc') cancel(order, 'IOC: the price was not within the limit.');
    else this.#resting.push(placed);
    return order;
  }

  reject({ tradingsymbol = '', transaction_type, quantity }: OrderKeywords, reason: string, time: number): Order {
    const side = (['buy', 'sell'] as const).find((word) => word === String(transaction_type).toLowerCase());
    return this.#add(time, {
      symbol: String(tradingsymbol),
      side: side ?? 'unknown_side',
      type: null,
      status: 'rejected',
      quantity: typeof quantity === 'number' ? Math.abs(quantity) : null,
      extra: { message: reason },
    });
  }

  /** A resting order fills at its own limit, as it would on the exchange's book. */
  onTick({ key, time, price, range }: Tick): void {
    this.lastPrices.set(key, price);
    if (this.#resting.length === 0) return;
    for (const resting of this.#resting) {
      const { ticket, placedAt } = resting;
      // An order placed inside a bar may have missed its extremes.
      const sawBar = range && placedAt <= range.since;
      const best = sawBar ? range[ticket.side === 'buy' ? 'low' : 'high'] : price;
      const isDue = resting.key === key && time <= expiryOf(resting) && reaches(ticket, best);
      if (isDue) this.#fill(resting, ticket.limit ?? price, time);
    }
    this.#resting = this.#resting.filter(({ order }) => order.status === 'open');
  }

  expireBy(time: number): void {
    const expired = this.#resting.filter((resting) => time > expiryOf(resting));
    for (const { order } of expired) cancel(order, 'DAY: it expired unfilled.');
    this.#resting = this.#resting.filter(({ order }) => order.status === 'open');
  }

  #add(time: number, known: Pick<Order, 'symbol' | 'side' | 'type'> & Partial<Order>): Order {
    const id = String(this.orders.length + 1);
    const order = { ...blankOrder, id, market: null, status: 'open', filled: 0, createdAt: time, ...known };
    this.orders.push(order);
    return order;
  }

  #fill({ order, ticket: { symbol, side, quantity }, key }: Resting, price: number, time: number): void {
    const fee = sum([this.#costs.perTrade, multiply(quantity, price, this.#costs.percent, 0.01)]);
    Object.assign(order, { status: 'filled', filled: quantity, averagePrice: price, filledAt: time, fee });
    this.ledger.record(key, symbol, side === 'buy' ? quantity : -quantity, price);
  }
}

const expiryOf = ({ placedAt }: Resting) => istMidnight(placedAt) + DAY;

function reaches({ side, limit }: Ticket, price: number): boolean {
  return limit === null || (side === 'buy' ? price <= limit : price >= limit);
}

function cancel(order: Order, message: string): void {
  Object.assign(order, { status: 'canceled', extra: { ...order.extra, message } });
}
