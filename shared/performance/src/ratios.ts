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

/** Each step's return, and their mean. Nothing is earned or lost after ruin. */
function returnsOf({ start, values }: Steps) {
  const returns = new Float64Array(values.length);
  let sum = 0;
  for (let step = 0, before = start; step < values.length; step++) {
    const value = values[step]!;
    const change = before > 0 ? returnBetween(before, Math.max(0, value)) : 0;
    returns[step] = change;
    sum += change;
    before = value;
  }
  return { returns, mean: sum / values.length };
}

/** How a curve moves with its benchmark. Both must be valued at the same times. */
export function relativeRatios(own: Steps, benchmark: Steps, periodsPerYear: number) {
  const steps = own.values.length;
  const { returns: ownReturns, mean: ownMean } = returnsOf(own);
  const { returns: benchmarkReturns, mean: benchmarkMean } = returnsOf(benchmark);
  let ownSquares = 0;
  let benchmarkSquares = 0;
  let products = 0;
  let excessSquares = 0;
  for (let step = 0; step < steps; step++) {
    const ownMove = ownReturns[step]! - ownMean;
    const benchmarkMove = benchmarkReturns[step]! - benchmarkMean;
    const excess = ownMove - benchmarkMove;
    // `** 2` is several times slower until V8 has optimized the loop.
    ownSquares += ownMove * ownMove;
    benchmarkSquares += benchmarkMove * benchmarkMove;
    products += ownMove * benchmarkMove;
    excessSquares += excess * excess;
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
