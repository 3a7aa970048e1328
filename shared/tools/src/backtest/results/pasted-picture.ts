import type { Figure } from '@marketglass/charts/figure';
import { invalidInput } from '@marketglass/core/errors';
import { parseTime } from '@marketglass/core/time';
import { fromJsonText } from '@marketglass/toolkit/forgiving-input';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { type BacktestResult, backtestOutput } from './backtest-result.ts';
import { headingOf } from './heading.ts';
import { BENCHMARK, statsOf } from './run-picture.ts';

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
    ...headingOf(result, demo, zoneMs, ['Backtest']),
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
