import { multiply, sum } from '@marketglass/core/decimal';
import { invalidInput } from '@marketglass/core/errors';
import { DAY } from '@marketglass/core/time';
import { blankOrder, type Order } from '@marketglass/markets/model/order';
import { istMidnight } from '@marketglass/venue-blinkx';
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
  /** When it was placed or, once a held order is released, when it reached the market. */
  placedAt: number;
  /** It waits for a price that trades after it was placed, and does not expire meanwhile. */
  isHeld: boolean;
}

const HELD = 'Held for the next traded price: the market was shut, or its last price was out of date.';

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

  /** `isTrading` says whether the last price can still be had. Throws the reason for a rejection. */
  place(ticket: Ticket, key: string, time: number, isTrading: boolean): Order {
    const { symbol, side, quantity, limit, product, validity, variety, tag } = ticket;
    const last = this.lastPrices.get(key);
    if (last === undefined && limit === null)
      throw invalidInput(`There is no price for ${key} yet, so a MARKET order cannot fill.`);
    if (variety === 'amo' && isTrading) throw invalidInput('An AMO order is taken only while the market is shut.');
    const order = this.#add(time, {
      symbol,
      side,
      quantity,
      clientId: tag,
      price: limit,
      type: limit === null ? 'market' : 'limit',
      extra: { price_key: key, product, validity, message: isTrading ? null : HELD },
    });
    const placed = { order, ticket, key, placedAt: time, isHeld: !isTrading };
    if (isTrading && last !== undefined && reaches(ticket, last)) this.#fill(placed, last, time);
    else if (validity === 'day') this.#resting.push(placed);
    else cancel(order, isTrading ? 'IOC: the price was not within the limit.' : 'IOC: the market was not trading.');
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

  onTick(tick: Tick): void {
    this.lastPrices.set(tick.key, tick.price);
    if (this.#resting.length === 0 || tick.isIdle) return;
    for (const resting of this.#resting) {
      if (resting.key !== tick.key) continue;
      if (resting.isHeld) this.#release(resting, tick);
      else this.#match(resting, tick);
    }
    this.#resting = this.#resting.filter(({ order }) => order.status === 'open');
  }

  expireBy(time: number): void {
    const expired = this.#resting.filter((resting) => !resting.isHeld && time > expiryOf(resting));
    for (const { order } of expired) cancel(order, 'DAY: it expired unfilled.');
    this.#resting = this.#resting.filter(({ order }) => order.status === 'open');
  }

  /** A held order meets the market at its first new price, gap included. */
  #release(resting: Resting, { time, price, range }: Tick): void {
    // The close of a bar that began before the order may have traded before the order too.
    if (range && range.since < resting.placedAt) return;
    resting.isHeld = false;
    resting.placedAt = time;
    if (reaches(resting.ticket, price)) this.#fill(resting, price, time);
  }

  /** A resting order fills at its own limit, as it would on the exchange's book. */
  #match(resting: Resting, { time, price, range }: Tick): void {
    const { ticket, placedAt } = resting;
    // An order placed inside a bar may have missed its extremes.
    const sawBar = range && placedAt <= range.since;
    const best = sawBar ? range[ticket.side === 'buy' ? 'low' : 'high'] : price;
    // A bar that ends at midnight belongs to the day before, and a single price to the day after.
    const isAlive = range ? time <= expiryOf(resting) : time < expiryOf(resting);
    if (isAlive && reaches(ticket, best)) this.#fill(resting, ticket.limit ?? price, time);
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
