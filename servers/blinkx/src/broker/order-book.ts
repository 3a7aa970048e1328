import type { Side } from '@marketglass/markets/model/order';
import type { Tick } from '../prices/source.ts';
import { type PaperOrder, signOf } from './model.ts';
import { SortedQueue } from './sorted-queue.ts';

/** The price at which one side can trade: the ask for a buyer, where the data has one. */
export const priceFor = (side: Side, { price, ask }: Tick) => (side === 'buy' ? (ask ?? price) : price);

/** The best price that one side met since the tick before: the low for a buyer, and the high for a seller. */
export function bestFor(side: Side, tick: Tick): number {
  const { range } = tick;
  if (!range) return priceFor(side, tick);
  return side === 'buy' ? (range.askLow ?? range.low) : range.high;
}

export function worstFor(side: Side, tick: Tick): number {
  const { range } = tick;
  if (!range) return priceFor(side, tick);
  return side === 'buy' ? (range.askHigh ?? range.high) : range.low;
}

export function isWithinLimit({ state: { terms } }: PaperOrder, price: number): boolean {
  return terms.limit === null || signOf(terms.side) * price <= signOf(terms.side) * terms.limit;
}

/** One instrument's pending orders, sorted by price so that a tick costs only as much as the orders that it reaches. */
export class OrderBook {
  /** Orders that wait for a price from an open market. */
  readonly held = new Set<PaperOrder>();
  // A price that has to fall to an order is negated, so that every queue is reached by a rising level.
  readonly #limits = { buy: new SortedQueue<PaperOrder>(), sell: new SortedQueue<PaperOrder>() };
  readonly #stops = { buy: new SortedQueue<PaperOrder>(), sell: new SortedQueue<PaperOrder>() };

  rest(order: PaperOrder): void {
    const { status, terms } = order.state;
    const sign = signOf(terms.side);
    if (status === 'trigger_pending') this.#stops[terms.side].add(sign * (terms.trigger ?? 0), order);
    else this.#limits[terms.side].add(-sign * (terms.limit ?? 0), order);
  }

  remove(order: PaperOrder): void {
    const { status, terms } = order.state;
    if (!this.held.delete(order)) (status === 'trigger_pending' ? this.#stops : this.#limits)[terms.side].remove(order);
  }

  /** Whether the tick could change any order. */
  isReachedBy(tick: Tick): boolean {
    return (
      this.held.size > 0 ||
      this.#limits.buy.nextLevel <= -bestFor('buy', tick) ||
      this.#limits.sell.nextLevel <= bestFor('sell', tick) ||
      this.#stops.buy.nextLevel <= worstFor('buy', tick) ||
      this.#stops.sell.nextLevel <= -worstFor('sell', tick)
    );
  }

  /** Takes the orders that the tick reaches off the book. */
  takeReached(tick: Tick): { limits: PaperOrder[]; stops: PaperOrder[] } {
    return {
      limits: [
        ...this.#limits.buy.takeUpTo(-bestFor('buy', tick)),
        ...this.#limits.sell.takeUpTo(bestFor('sell', tick)),
      ],
      stops: [
        ...this.#stops.buy.takeUpTo(worstFor('buy', tick)),
        ...this.#stops.sell.takeUpTo(-worstFor('sell', tick)),
      ],
    };
  }
}
