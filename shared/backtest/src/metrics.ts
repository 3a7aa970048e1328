import { figuresOfTotals, finiteOrNull } from '@marketglass/performance/figures';
import type { Sink } from './simulation/sink.ts';

/** The figures of a run's equity, and those of its trades. */
export function metricsOf({ returns, trades }: Sink, bars: number, periodsPerYear: number) {
  // A sweep calls this for every combination, and adding to an object is quicker than spreading it.
  return Object.assign(figuresOfTotals(returns, bars, periodsPerYear), {
    total_trades: trades.opened,
    closed_trades: trades.closed,
    win_rate_pct: finiteOrNull((100 * trades.wins) / trades.closed),
    profit_factor: finiteOrNull(trades.grossProfit / trades.grossLoss),
    expectancy: finiteOrNull((trades.grossProfit - trades.grossLoss) / trades.closed),
    exposure_pct: (100 * trades.barsHeld) / bars,
    total_fees: trades.fees,
    total_funding: trades.funding,
  });
}

export type Metrics = ReturnType<typeof metricsOf>;
