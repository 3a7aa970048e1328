import { divide, multiply, subtract, sum } from '@marketglass/core/decimal';
import type { Side } from '@marketglass/markets/model/order';
import { istMidnight } from '@marketglass/venue-blinkx';
import { type Fill, type PaperInstrument, type Product, signOf } from './model.ts';

export interface Amount {
  quantity: number;
  value: number;
}

/** A position's state at the start of one day, and its trades on that day. */
export interface PositionDay extends Record<Side, Amount> {
  midnight: number;
  /** Both are negative for a short position. */
  opening: Amount;
}

/** A position from flat to flat. A fill that reverses a position is split between two of these. */
export interface RoundTrip {
  position: Position;
  side: Side;
  parts: { fill: Fill; quantity: number }[];
  isOpen: boolean;
}

const NOTHING: Amount = { quantity: 0, value: 0 };

export const plus = (amount: Amount, quantity: number, price: number): Amount => ({
  quantity: amount.quantity + quantity,
  value: sum([amount.value, multiply(quantity, price)]),
});

/** What is held of one instrument under one product, at average cost. */
export class Position {
  readonly instrument: PaperInstrument;
  readonly product: Product;
  readonly symbol: string;
  /** Negative for a short position. */
  quantity = 0;
  /** What the open quantity cost, with its sign. */
  basis = 0;
  realized = 0;
  /** The orders that are waiting to fill. */
  readonly pending: Record<Side, Amount> = { buy: NOTHING, sell: NOTHING };
  /** The last two days on which it traded, newest first. */
  days: PositionDay[] = [];
  #trip: RoundTrip | undefined;

  constructor(instrument: PaperInstrument, product: Product, symbol: string) {
    this.instrument = instrument;
    this.product = product;
    this.symbol = symbol;
  }

  unrealizedAt(price: number): number {
    return subtract(multiply(this.quantity, price), this.basis);
  }

  /** The day of `time`, which is no earlier than the last fill. */
  dayOf(time: number): PositionDay {
    const midnight = istMidnight(time);
    if (this.days[0]?.midnight === midnight) return this.days[0];
    return { midnight, opening: { quantity: this.quantity, value: this.basis }, buy: NOTHING, sell: NOTHING };
  }

  /** Returns the round trip that the fill begins, if it begins one. */
  record(fill: Fill): RoundTrip | undefined {
    const { terms, price, time } = fill;
    const { side, quantity } = terms;
    const day = this.dayOf(time);
    day[side] = plus(day[side], quantity, price);
    if (day !== this.days[0]) this.days = [day, ...this.days.slice(0, 1)];

    const sign = signOf(side);
    const closed = this.quantity * sign < 0 ? Math.min(quantity, Math.abs(this.quantity)) : 0;
    if (closed > 0) this.#reduce(fill, closed);
    const opened = quantity - closed;
    if (opened === 0) return undefined;
    this.quantity += sign * opened;
    this.basis = sum([this.basis, multiply(sign * opened, price)]);
    const begun = this.#trip ? undefined : { position: this, side, parts: [], isOpen: true };
    this.#trip ??= begun;
    this.#trip?.parts.push({ fill, quantity: opened });
    return begun;
  }

  #reduce(fill: Fill, quantity: number): void {
    const held = Math.abs(this.quantity);
    const signed = Math.sign(this.quantity) * quantity;
    const released = quantity === held ? this.basis : (divide(multiply(this.basis, quantity), held) ?? 0);
    this.realized = sum([this.realized, subtract(multiply(signed, fill.price), released)]);
    this.basis = subtract(this.basis, released);
    this.quantity -= signed;
    this.#trip?.parts.push({ fill, quantity });
    if (!this.#trip || this.quantity !== 0) return;
    this.#trip.isOpen = false;
    this.#trip = undefined;
  }
}
