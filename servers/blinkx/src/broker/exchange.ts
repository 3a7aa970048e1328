import type { Tick } from '../prices/source.ts';
import type { Account } from './account.ts';
import { exitNameOf, stopInCandle } from './candle-fills.ts';
import { type OrderState, type PaperInstrument, type PaperOrder, signOf } from './model.ts';
import { isWithinLimit, OrderBook, priceFor } from './order-book.ts';

/** An order that is modified without end keeps its first state and its latest ones. */
const MAX_HISTORY = 100;

export function changeState(order: PaperOrder, change: Partial<OrderState> & { time: number }): void {
  if (order.history.push(order.state) > MAX_HISTORY) order.history.splice(1, 1);
  order.state = { ...order.state, ...change };
}

/** Matches one instrument's orders against its prices. Orders fill whole, with no queue. */
export class Exchange {
  readonly instrument: PaperInstrument;
  readonly book = new OrderBook();
  readonly pending = new Set<PaperOrder>();
  /** How many candles left an outcome in doubt. */
  worseCases = 0;
  readonly #account: Account;
  /** Targets that a candle reached together with their stop, and when. */
  #passedOver = { time: -Infinity, orders: new Set<PaperOrder>() };

  constructor(instrument: PaperInstrument, account: Account) {
    this.instrument = instrument;
    this.#account = account;
  }

  /** An order that is off the book meets the price of `tick`: it triggers, fills, rests or, if it is IOC, is canceled. */
  meet(order: PaperOrder, tick: Tick, time: number): void {
    const { side, trigger, validity } = order.state.terms;
    const price = priceFor(side, tick);
    if (order.state.status === 'trigger_pending') {
      if (signOf(side) * price < signOf(side) * (trigger ?? 0)) return void this.book.rest(order);
      this.#trigger(order, time);
    }
    if (isWithinLimit(order, price)) this.#fillAtMarket(order, price, time);
    else if (validity === 'ioc') this.end(order, 'canceled', 'IOC: the price was not within the limit.', time);
    else this.book.rest(order);
  }

  /** Fills the resting orders that a tick reaches. */
  match(tick: Tick): void {
    const { limits, stops } = this.book.takeReached(tick);
    if (tick.range) return void this.#matchCandle(limits, stops, tick, tick.range.since);
    for (const order of stops) this.meet(order, tick, tick.time);
    for (const order of limits) {
      // The next candle opens at the moment that the last one closed, before the strategy can cancel its target.
      if (tick.time === this.#passedOver.time && this.#passedOver.orders.has(order)) this.book.rest(order);
      else this.#fillAtLimit(order, tick.time);
    }
  }

  /** Ends an order that is off the book. */
  end(order: PaperOrder, status: 'canceled' | 'rejected', message: string | null, time: number): void {
    this.#account.release(order);
    this.pending.delete(order);
    changeState(order, { status, message, time });
  }

  fill(order: PaperOrder, price: number, time: number, isSquareOff = false): void {
    this.#account.release(order);
    this.pending.delete(order);
    order.fill = this.#account.record(order, price, time, isSquareOff);
    changeState(order, { status: 'filled', time });
  }

  #matchCandle(reached: PaperOrder[], stops: PaperOrder[], candle: Tick, since: number): void {
    const stopped = new Set(stops.map(exitNameOf));
    const targets: PaperOrder[] = [];
    for (const order of reached) {
      // A limit that was placed inside the candle may have missed its extremes, so only the close counts for it.
      const mayHaveMissed = order.placedAt > since && !isWithinLimit(order, priceFor(order.state.terms.side, candle));
      if (mayHaveMissed) this.book.rest(order);
      else if (stopped.has(exitNameOf(order))) targets.push(order);
      else this.#fillAtLimit(order, candle.time);
    }
    const exits = new Set(stops.filter((stop) => this.#closableBy(stop) > 0).map(exitNameOf));
    const targeted = new Set(targets.map(exitNameOf));
    let isInDoubt = false;
    for (const stop of stops) {
      const { price, isWorseCase } = stopInCandle(stop, candle, targeted.has(exitNameOf(stop)));
      isInDoubt ||= isWorseCase;
      this.#trigger(stop, candle.time);
      if (price === null) this.book.rest(stop);
      else this.#fillAtMarket(stop, price, candle.time);
    }
    const passedOver = new Set<PaperOrder>();
    for (const target of targets) {
      const isLeftOver = exits.has(exitNameOf(target)) && target.state.terms.quantity > this.#closableBy(target);
      if (isLeftOver) passedOver.add(target);
      else this.#fillAtLimit(target, candle.time);
    }
    for (const target of passedOver) this.book.rest(target);
    this.#passedOver = { time: candle.time, orders: passedOver };
    if (isInDoubt || passedOver.size > 0) this.worseCases++;
  }

  /** How much of a position an order's side would close. */
  #closableBy(order: PaperOrder): number {
    return Math.max(0, -signOf(order.state.terms.side) * this.#account.positionOf(order).quantity);
  }

  #trigger(order: PaperOrder, time: number): void {
    changeState(order, { status: 'open', time });
    order.placedAt = time;
  }

  /** A resting order fills at its own limit, as it would on the exchange's book. */
  #fillAtLimit(order: PaperOrder, time: number): void {
    this.fill(order, order.state.terms.limit ?? 0, time);
  }

  /** After a gap an order may need more funds than it has blocked. */
  #fillAtMarket(order: PaperOrder, price: number, time: number): void {
    const reservedAt = this.#account.release(order) ?? price;
    const lack = price > reservedAt ? this.#account.reserve(order, price) : undefined;
    if (lack) this.end(order, 'rejected', lack, time);
    else this.fill(order, price, time);
  }
}
