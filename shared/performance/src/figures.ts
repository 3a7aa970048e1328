import { ReturnTotals } from './return-totals.ts';

/** A variance below this share of the squared returns is only their rounding error. */
const ROUNDING_NOISE = 1e-12;

/** A figure that is undefined or infinite is reported as null. */
export const finiteOrNull = (value: number) => (Number.isFinite(value) ? value : null);

/** The change from one equity to another, as a fraction. */
export const returnBetween = (before: number, after: number) => after / before - 1;

/** The sample standard deviation of the returns, per bar. It is NaN if they do not vary. */
export function volatilityOf({ sum, squares }: ReturnTotals, bars: number): number {
  const spread = squares - (sum * sum) / bars;
  return spread > squares * ROUNDING_NOISE ? Math.sqrt(spread / (bars - 1)) : Number.NaN;
}

/** A mean return per bar over a deviation per bar, scaled to a year. Sharpe's ratio and Sortino's are both this. */
export const annualRatio = (meanReturn: number, deviation: number, periodsPerYear: number) =>
  (meanReturn / deviation) * Math.sqrt(periodsPerYear);

/** The figures of a curve, from its totals. `bars` also counts flat bars, which need not have been added. */
export function figuresOfTotals(totals: ReturnTotals, bars: number, periodsPerYear: number) {
  const { start, equity } = totals;
  const annualized = (equity / start) ** (periodsPerYear / bars) - 1;
  const drawdown = 1 - totals.trough;
  const meanReturn = totals.sum / bars;
  return {
    bars,
    ending_balance: equity,
    net_profit: equity - start,
    total_return_pct: 100 * returnBetween(start, equity),
    annualized_return_pct: finiteOrNull(100 * annualized),
    max_drawdown_pct: 100 * drawdown,
    sharpe_ratio: finiteOrNull(annualRatio(meanReturn, volatilityOf(totals, bars), periodsPerYear)),
    sortino_ratio: finiteOrNull(annualRatio(meanReturn, Math.sqrt(totals.lossSquares / bars), periodsPerYear)),
    calmar_ratio: finiteOrNull(annualized / drawdown),
  };
}

/** The figures of a full curve, which has each bar's closing equity. The first return is measured from `start`. */
export function figuresOfCurve(equity: Float64Array, start: number, periodsPerYear: number) {
  const totals = new ReturnTotals(start);
  totals.addCurve(equity);
  return figuresOfTotals(totals, equity.length, periodsPerYear);
}
