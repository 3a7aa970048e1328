import { Decimal } from 'decimal.js';

/** Arithmetic on amounts, done in decimal so that 3 × 0.1 is 0.3. */
type Amount = number | string;

const Exact = Decimal.clone({ precision: 40 });

const MILLION = 1e6;
const SCALES = [1, 100, 10_000, MILLION];
/** A double keeps every digit of a number below this. */
const MAX_UNITS = 1e15;

/** The amount as a whole number of 1/`scale` units, or NaN if it is not one. Whole numbers are much quicker than decimals. */
function unitsOf(amount: Amount, scale: number): number {
  const units = typeof amount === 'number' ? Math.round(amount * scale) : Number.NaN;
  return Math.abs(units) < MAX_UNITS && units / scale === amount ? units : Number.NaN;
}

export function sum(amounts: Iterable<Amount>): number {
  let millionths = 0;
  let rest: Decimal | undefined;
  for (const amount of amounts) {
    const next = millionths + unitsOf(amount, MILLION);
    if (Number.isSafeInteger(next)) millionths = next;
    else rest = rest?.plus(amount) ?? new Exact(amount);
  }
  return rest ? rest.plus(new Exact(millionths).div(MILLION)).toNumber() : millionths / MILLION;
}

/** Null if any amount is unknown, since a sum of the others would pass for the total. */
export function sumOrNull(amounts: (number | null)[]): number | null {
  return amounts.every((amount) => amount !== null) ? sum(amounts) : null;
}

export function subtract(a: Amount, b: Amount): number {
  return sum([a, typeof b === 'number' ? -b : new Exact(b).neg().toString()]);
}

export function multiply(...factors: Amount[]): number {
  let units = 1;
  let divisor = 1;
  for (const factor of factors) {
    const scale = SCALES.find((candidate) => !Number.isNaN(unitsOf(factor, candidate))) ?? 1;
    units *= unitsOf(factor, scale);
    divisor *= scale;
  }
  if (Number.isSafeInteger(units) && divisor <= MAX_UNITS) return units / divisor;
  return factors.reduce<Decimal>((product, factor) => product.times(factor), new Exact(1)).toNumber();
}

/** Null when the divisor is zero. Quotients rarely end, so they keep 12 significant digits. */
export function divide(a: Amount, b: Amount): number | null {
  return new Exact(b).isZero() ? null : new Exact(a).div(b).toSignificantDigits(12).toNumber();
}

/** Half a cent goes to the even cent. */
export function toCents(amount: number): number {
  const isWhole = !Number.isNaN(unitsOf(amount, 100));
  return isWhole ? amount : new Exact(amount).toDecimalPlaces(2, Decimal.ROUND_HALF_EVEN).toNumber();
}
