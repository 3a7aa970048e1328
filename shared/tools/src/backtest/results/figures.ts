import type { Metrics } from '@marketglass/backtest/metrics';
import type { Benchmark } from '@marketglass/backtest/simulation/benchmark';
import { z } from 'zod';

/** Drops the binary noise of a long computation from every number in a result. */
export function rounded<Result>(result: Result): Result {
  return JSON.parse(
    JSON.stringify(result, (_, value: unknown) => (typeof value === 'number' ? Number(value.toPrecision(11)) : value)),
  );
}

export const figure = z.number().nullable();

export const metricsOutput = {
  bars: z.number(),
  ending_balance: z.number(),
  net_profit: z.number(),
  total_return_pct: z.number(),
  annualized_return_pct: figure,
  max_drawdown_pct: z.number(),
  sharpe_ratio: figure,
  sortino_ratio: figure,
  calmar_ratio: figure,
  total_trades: z.number(),
  closed_trades: z.number(),
  win_rate_pct: figure,
  profit_factor: figure,
  expectancy: figure,
  exposure_pct: z.number(),
  total_fees: z.number(),
  total_funding: figure,
} satisfies Record<keyof Metrics, z.ZodType>;

export const benchmarkOutput = {
  benchmark_return_pct: z.number(),
  benchmark_sharpe_ratio: figure,
  benchmark_max_drawdown_pct: z.number(),
} satisfies Record<keyof Benchmark, z.ZodType>;

/** What a row of a table says about one run. */
export function mainMetrics(metrics: Metrics) {
  const { total_return_pct, sharpe_ratio, max_drawdown_pct, total_trades, win_rate_pct, profit_factor } = metrics;
  return {
    total_return_pct,
    sharpe_ratio,
    max_drawdown_pct,
    total_trades,
    win_rate_pct,
    profit_factor,
    exposure_pct: metrics.exposure_pct,
  };
}
