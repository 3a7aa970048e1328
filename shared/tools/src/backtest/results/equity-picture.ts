import { countTrades, unpackTrade } from '@marketglass/backtest/simulation/trade';
import type { Figure, Stat, Trade } from '@marketglass/charts/figure';
import { invalidInput } from '@marketglass/core/errors';
import { parseTime } from '@marketglass/core/time';
import { fromJsonText } from '@marketglass/toolkit/forgiving-input';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { type BacktestResult, backtestOutput } from './backtest-result.ts';
import { headingOf } from './heading.ts';
import type { Run } from './runs.ts';

export const RUN_NUMBERS = 'In equity and monthly_pnl. get_backtest_trades pages the trades.';
const BENCHMARK = 'Buy and hold';

const statsOf = (result: BacktestResult): Stat[] => [
  { label: 'Return', value: result.total_return_pct ?? null, unit: '%', isChange: true },
  { label: BENCHMARK, value: result.benchmark_return_pct ?? null, unit: '%', isChange: true },
  { label: 'Max drawdown', value: result.max_drawdown_pct ?? null, unit: '%' },
  { label: 'Sharpe ratio', value: result.sharpe_ratio ?? null },
  { label: 'Trades', value: result.total_trades ?? null },
  { label: 'Profit factor', value: result.profit_factor ?? null },
];

export function runFigure({ result, curve, trades, symbols }: Run, demo: boolean, zoneMs: number): Figure {
  const { time, equity: values, benchmark, drawdownPct } = curve;
  return {
    ...headingOf(result, demo, ['Backtest']),
    zoneMs,
    stats: statsOf(result),
    equity: {
      time,
      values,
      startingBalance: result.starting_balance,
      benchmark: { name: BENCHMARK, time, values: benchmark },
      drawdownPct,
    },
    trades: Array.from({ length: countTrades(trades) }, (_, index): Trade => {
      const { market, quantity, entryTime, exitTime, pnl, reason } = unpackTrade(trades, index);
      const side = quantity > 0 ? 'long' : 'short';
      return { symbol: symbols[market], side, entryTime, exitTime: reason === 'open' ? null : exitTime, pnl };
    }),
  };
}

const time = z.union([z.string(), z.number()]).transform((value) => parseTime(value));
const point = z.object({
  time,
  equity: z.number(),
  benchmark: z.number().nullish(),
  drawdown_pct: z.number().nullish(),
});
const trade = z.object({
  side: z.enum(['long', 'short']),
  entry_time: time,
  exit_time: time.nullish(),
  pnl: z.number(),
});

const rowsOf = <Row>(row: z.ZodType<Row>) =>
  tableSchema
    .transform(({ columns, rows }): unknown[] =>
      rows.map((cells) => Object.fromEntries(columns.map((name, at) => [name, cells[at]]))),
    )
    .pipe(z.array(row).max(10_000));

const pastedResult = backtestOutput.omit({ equity: true, trades: true }).extend({
  demo: z.boolean().optional(),
  equity: rowsOf(point).refine((points) => points.length > 0, 'It has no rows'),
  trades: rowsOf(trade).default([]),
});

/** Draws a result that the caller kept, which has fewer points and trades than a run. */
export function pastedFigure(json: string, zoneMs: number): { figure: Figure; result: BacktestResult } {
  const { data, error } = pastedResult.safeParse(fromJsonText(json, 'metrics_json'));
  if (!data) {
    const [issue] = error.issues;
    const cause = `${issue?.path.join('.') || 'the whole'}: ${issue?.message}`;
    throw invalidInput(`metrics_json must be a backtest's whole result, with its equity table (${cause}).`);
  }
  const { equity, trades, demo = false, ...result } = data;
  const points = equity.toSorted((a, b) => a.time - b.time);
  const times = points.map((one) => one.time);
  const drawn = `The chart shows the ${points.length} equity points and ${trades.length} trades that metrics_json holds.`;
  const figure: Figure = {
    ...headingOf(result, demo, ['Backtest']),
    zoneMs,
    stats: statsOf(result),
    equity: {
      time: times,
      values: points.map((one) => one.equity),
      startingBalance: result.starting_balance,
      benchmark: { name: BENCHMARK, time: times, values: points.map((one) => one.benchmark ?? null) },
      drawdownPct: points.every((one) => typeof one.drawdown_pct === 'number')
        ? points.map((one) => one.drawdown_pct ?? 0)
        : undefined,
    },
    trades: trades.map(({ side, entry_time, exit_time = null, pnl }) => ({
      side,
      entryTime: entry_time,
      exitTime: exit_time,
      pnl,
    })),
    notes: [drawn],
  };
  const { strategy_name, symbol, timeframe, total_return_pct } = result;
  return { figure, result: { strategy_name, symbol, timeframe, total_return_pct, warnings: [drawn] } };
}
