import { Decimal } from 'decimal.js';

/** Arithmetic on amounts, done in decimal so that 3 × 0.1 is 0.3. */
type Amount = number | string;

const Exact = Decimal.clone({ precision: 40 });

export function sum(amounts: Iterable<Amount>): number {
  let total = new Exact(0);
  for (const amount of amounts) total = total.plus(amount);
  return total.toNumber();
}

export function subtract(a: Amount, b: Amount): number {
  return new Exact(a).minus(b).toNumber();
}

export function multiply(...factors: Amount[]): number {
  return factors.reduce<Decimal>((product, factor) => product.times(factor), new Exact(1)).toNumber();
}

/** Null when the divisor is zero. Quotients rarely end, so they keep 12 significant digits. */
export function divide(a: Amount, b: Amount): number | null {
  return new Exact(b).isZero() ? null : new Exact(a).div(b).toSignificantDigits(12).toNumber();
}
