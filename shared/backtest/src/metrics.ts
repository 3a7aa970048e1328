import { figuresOfTotals, finiteOrNull } from '@marketglass/performance/figures';
import type { Sink } from './simulation/sink.ts';

/** The figures of a run's equity, and those of its trades. */
export function metricsOf({ returns, trades }: Sink, bars: number, periodsPerYear: number) {
  const figures = figuresOfTotals(returns, bars, periodsPerYear);
  // A sweep calls this for every combination, and naming each key is quicker than spreading them.
  return {
    bars,
    ending_balance: figures.ending_balance,
    net_profit: figures.net_profit,
    total_return_pct: figures.total_return_pct,
    annualized_return_pct: figures.annualized_return_pct,
    max_drawdown_pct: figures.max_drawdown_pct,
    sharpe_ratio: figures.sharpe_ratio,
    sortino_ratio: figures.sortino_ratio,
    calmar_ratio: figures.calmar_ratio,
    total_trades: trades.opened,
    closed_trades: trades.closed,
    win_rate_pct: finiteOrNull((100 * trades.wins) / trades.closed),
    profit_factor: finiteOrNull(trades.grossProfit / trades.grossLoss),
    expectancy: finiteOrNull((trades.grossProfit - trades.grossLoss) / trades.closed),
    exposure_pct: (100 * trades.barsHeld) / bars,
    total_fees: trades.fees,
    total_funding: trades.funding,
  };
}

export type Metrics = ReturnType<typeof metricsOf>;
