import type { ReturnTally, Tallies } from './simulation/tallies.ts';

/** Null for what is undefined or infinite. */
export const finite = (value: number) => (Number.isFinite(value) ? value : null);

/** Below this share of the squares, a variance is only their rounding error. */
const NOISE = 1e-12;

/** Mean return over its sample deviation, per bar. NaN if returns do not vary. */
function sharpePerBar({ sum, squares }: ReturnTally, bars: number): number {
  const spread = squares - (sum * sum) / bars;
  return spread > squares * NOISE ? sum / bars / Math.sqrt(spread / (bars - 1)) : Number.NaN;
}

export function metricsOf({ returns, trades }: Tallies, bars: number, periodsPerYear: number) {
  const growth = returns.equity / returns.start;
  const annualized = growth ** (periodsPerYear / bars) - 1;
  const drawdown = 1 - returns.trough;
  const yearly = Math.sqrt(periodsPerYear);
  return {
    bars,
    ending_balance: returns.equity,
    net_profit: returns.equity - returns.start,
    total_return_pct: 100 * (growth - 1),
    annualized_return_pct: finite(100 * annualized),
    max_drawdown_pct: 100 * drawdown,
    sharpe_ratio: finite(sharpePerBar(returns, bars) * yearly),
    sortino_ratio: finite((returns.sum / bars / Math.sqrt(returns.lossSquares / bars)) * yearly),
    calmar_ratio: finite(annualized / drawdown),
    total_trades: trades.opened,
    closed_trades: trades.closed,
    win_rate_pct: finite((100 * trades.wins) / trades.closed),
    profit_factor: finite(trades.grossProfit / trades.grossLoss),
    expectancy: finite((trades.grossProfit - trades.grossLoss) / trades.closed),
    exposure_pct: (100 * trades.barsHeld) / bars,
    total_fees: trades.fees,
    total_funding: trades.funding,
  };
}

export type Metrics = ReturnType<typeof metricsOf>;
