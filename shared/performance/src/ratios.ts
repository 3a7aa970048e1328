import { annualRatio, figuresOfTotals, finiteOrNull, returnBetween, volatilityOf } from './figures.ts';
import { ReturnTotals } from './return-totals.ts';

/** Values at even steps, and the value one step before the first. */
export interface Steps {
  start: number;
  values: Float64Array;
}

export type Ratios = ReturnType<typeof ratiosOf>;
export type RelativeRatios = ReturnType<typeof relativeRatios>;

/** Yearly figures are null where `periodsPerYear` is NaN. The risk-free rate is zero. */
export function ratiosOf({ start, values }: Steps, periodsPerYear: number) {
  const totals = new ReturnTotals(start);
  totals.addCurve(values);
  const { bars, ending_balance, net_profit, ...figures } = figuresOfTotals(totals, values.length, periodsPerYear);
  return { ...figures, volatility_pct: finiteOrNull(100 * volatilityOf(totals, bars) * Math.sqrt(periodsPerYear)) };
}

/** Nothing is earned or lost after ruin. */
function returnAt({ start, values }: Steps, step: number): number {
  const before = step > 0 ? values[step - 1]! : start;
  return before > 0 ? returnBetween(before, Math.max(0, values[step]!)) : 0;
}

/** How a curve moves with its benchmark. Both must be valued at the same times. */
export function relativeRatios(own: Steps, benchmark: Steps, periodsPerYear: number) {
  const steps = own.values.length;
  const ownMean = meanOf(steps, (step) => returnAt(own, step));
  const benchmarkMean = meanOf(steps, (step) => returnAt(benchmark, step));
  let ownSquares = 0;
  let benchmarkSquares = 0;
  let products = 0;
  let excessSquares = 0;
  for (let step = 0; step < steps; step++) {
    const ownMove = returnAt(own, step) - ownMean;
    const benchmarkMove = returnAt(benchmark, step) - benchmarkMean;
    ownSquares += ownMove ** 2;
    benchmarkSquares += benchmarkMove ** 2;
    products += ownMove * benchmarkMove;
    excessSquares += (ownMove - benchmarkMove) ** 2;
  }
  const beta = products / benchmarkSquares;
  // A curve that only holds its benchmark differs from it by rounding error, which is no ratio's denominator.
  const differs = excessSquares > benchmarkSquares * 1e-12;
  const trackingError = differs ? Math.sqrt(excessSquares / (steps - 1)) : Number.NaN;
  return {
    beta: finiteOrNull(beta),
    correlation: finiteOrNull(products / Math.sqrt(ownSquares * benchmarkSquares)),
    alpha_pct: finiteOrNull(100 * (ownMean - beta * benchmarkMean) * periodsPerYear),
    information_ratio: finiteOrNull(annualRatio(ownMean - benchmarkMean, trackingError, periodsPerYear)),
  };
}

function meanOf(count: number, valueAt: (index: number) => number): number {
  let sum = 0;
  for (let index = 0; index < count; index++) sum += valueAt(index);
  return sum / count;
}
