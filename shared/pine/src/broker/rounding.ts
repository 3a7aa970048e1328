import type { SymbolInfo } from '../chart.ts';

/** 1 for a long or a buy, and -1 for a short or a sell. It also serves for up and down. */
export type Side = 1 | -1;

export const opposite = (side: Side) => -side as Side;

/** The share of a quantity or a sum below which a difference is only floating-point error. */
export const DUST = 1e-11;

/** Rounds up or down to a whole number, but leaves one that is whole except for floating-point error. */
export function roundToward(direction: Side, value: number): number {
  const nearest = Math.round(value);
  if (Math.abs(value - nearest) <= 1e-9 + Math.abs(value) * 1e-14) return nearest;
  return direction > 0 ? Math.ceil(value) : Math.floor(value);
}

const POWERS_OF_TEN = Array.from({ length: 30 }, (_, power) => 10 ** power);

/** Drops the error that sums of decimal quantities gather, so that 0.1 and 0.2 make 0.3. */
export function tidy(quantity: number): number {
  if (Number.isInteger(quantity)) return quantity;
  const power = 13 - Math.floor(Math.log10(Math.abs(quantity)));
  const scale = POWERS_OF_TEN[power] ?? 10 ** power;
  return scale > 0 && Number.isFinite(scale) ? Math.round(quantity * scale) / scale : quantity;
}

/** What is left of a quantity, and never a speck or less than nothing. */
export function remainder(quantity: number, taken: number): number {
  if (taken >= quantity * (1 - DUST)) return 0;
  return quantity === Infinity ? quantity : tidy(quantity - taken);
}

/** The symbol's steps. The broker compares prices as whole ticks, so a level that is touched exactly is reached. */
export class Grid {
  readonly lotSize: number;
  private readonly tickSize: number;
  private readonly ticksPerUnit: number;
  private readonly dividesUnit: boolean;

  constructor({ tickSize, lotSize }: SymbolInfo) {
    this.lotSize = lotSize;
    this.tickSize = tickSize;
    this.ticksPerUnit = tidy(1 / tickSize);
    this.dividesUnit = Number.isInteger(this.ticksPerUnit);
  }

  nearestTick(price: number): number {
    // `Math.round` branches on whether a whole number is off by a speck, which the processor cannot predict.
    return Math.floor(price * this.ticksPerUnit + 0.5);
  }

  nearestPrice(price: number): number {
    return this.price(this.nearestTick(price));
  }

  tickToward(direction: Side, price: number): number {
    return roundToward(direction, price * this.ticksPerUnit);
  }

  price(ticks: number): number {
    // Dividing by a whole number gives the decimal that the chart has. Multiplying by 0.01 does not.
    return this.dividesUnit ? ticks / this.ticksPerUnit : tidy(ticks * this.tickSize);
  }

  /** Rounds down to whole lots. */
  lots(quantity: number): number {
    return this.lotSize > 0 ? tidy(roundToward(-1, quantity / this.lotSize) * this.lotSize) : quantity;
  }
}
