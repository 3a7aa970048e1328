import { divide, multiply, subtract, sum } from '@marketglass/core/decimal';

export interface PaperPosition {
  key: string;
  symbol: string;
  /** Negative for a short position. */
  quantity: number;
  /** What the open quantity cost, with its sign. */
  basis: number;
  realized: number;
}

/** Positions at average cost, one for each price key. */
export class PositionBook {
  readonly positions = new Map<string, PaperPosition>();

  record(key: string, symbol: string, quantity: number, price: number): void {
    const held = this.positions.get(key) ?? { key, symbol, quantity: 0, basis: 0, realized: 0 };
    const reduces = held.quantity * quantity < 0;
    const closed = reduces ? Math.sign(held.quantity) * Math.min(Math.abs(quantity), Math.abs(held.quantity)) : 0;
    const released = closed === held.quantity ? held.basis : (divide(multiply(held.basis, closed), held.quantity) ?? 0);
    this.positions.set(key, {
      ...held,
      quantity: held.quantity + quantity,
      basis: sum([subtract(held.basis, released), multiply(quantity + closed, price)]),
      realized: sum([held.realized, subtract(multiply(closed, price), released)]),
    });
  }
}

export const unrealizedAt = ({ quantity, basis }: PaperPosition, price: number) =>
  subtract(multiply(quantity, price), basis);
