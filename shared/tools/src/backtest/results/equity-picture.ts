import { countTrades, unpackTrade } from '@marketglass/backtest/simulation/trade';
import { equityChart, type TradeMark } from '@marketglass/charts/equity-chart';
import { formatFixed } from '@marketglass/charts/numbers';
import type { Heading } from '@marketglass/charts/page';
import { toPng } from '@marketglass/charts/png';
import { invalidInput } from '@marketglass/core/errors';
import { parseTime } from '@marketglass/core/time';
import { fromJsonText } from '@marketglass/toolkit/forgiving-input';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { pictureTitle } from '../../picture.ts';
import { type BacktestResult, backtestOutput } from './backtest-result.ts';
import type { Run } from './runs.ts';

function headingOf(result: BacktestResult, demo: boolean): Heading {
  const stat = (name: string, value: number | null | undefined, digits: number, unit = '') =>
    typeof value === 'number' && `${name} ${formatFixed(value, digits)}${unit}`;
  const join = (parts: unknown[]) => parts.filter(Boolean).join(' · ');
  const { strategy_name: name } = result;
  // Supplied candles have no as_of, and are the caller's own even under --demo.
  const isSimulated = demo && result.as_of !== undefined;
  return {
    title: pictureTitle(join([name !== 'unnamed' && name, result.symbol, result.timeframe]) || 'Backtest', isSimulated),
    subtitle: join([
      stat('Return', result.total_return_pct, 1, '%'),
      stat('buy and hold', result.benchmark_return_pct, 1, '%'),
      stat('Sharpe', result.sharpe_ratio, 2),
      stat('max drawdown', result.max_drawdown_pct, 1, '%'),
      stat('trades', result.total_trades, 0),
    ]),
  };
}

export function drawRun({ result, curve, trades }: Run, demo: boolean, zoneMs: number): Promise<Uint8Array> {
  const marks = Array.from({ length: countTrades(trades) }, (_, index): TradeMark => {
    const { quantity, entryTime, exitTime, pnl, reason } = unpackTrade(trades, index);
    return { side: quantity > 0 ? 'long' : 'short', entryTime, exitTime: reason === 'open' ? null : exitTime, pnl };
  });
  return toPng(
    equityChart({
      ...headingOf(result, demo),
      ...curve,
      zoneMs,
      startingBalance: result.starting_balance,
      trades: marks,
    }),
  );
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
export async function drawPasted(json: string, zoneMs: number): Promise<{ png: Uint8Array; result: BacktestResult }> {
  const { data, error } = pastedResult.safeParse(fromJsonText(json, 'metrics_json'));
  if (!data) {
    const [issue] = error.issues;
    const cause = `${issue?.path.join('.') || 'the whole'}: ${issue?.message}`;
    throw invalidInput(`metrics_json must be a backtest's whole result, with its equity table (${cause}).`);
  }
  const { equity, trades, demo = false, ...result } = data;
  const points = equity.toSorted((a, b) => a.time - b.time);
  const svg = equityChart({
    ...headingOf(result, demo),
    zoneMs,
    time: points.map((one) => one.time),
    equity: points.map((one) => one.equity),
    benchmark: points.map((one) => one.benchmark ?? null),
    drawdownPct: points.every((one) => typeof one.drawdown_pct === 'number')
      ? points.map((one) => one.drawdown_pct ?? 0)
      : undefined,
    startingBalance: result.starting_balance,
    trades: trades.map(({ side, entry_time, exit_time, pnl }) => ({
      side,
      entryTime: entry_time,
      exitTime: exit_time,
      pnl,
    })),
  });
  const drawn = `The chart shows the ${points.length} equity points and ${trades.length} trades that metrics_json holds.`;
  const { strategy_name, symbol, timeframe, total_return_pct } = result;
  return { png: await toPng(svg), result: { strategy_name, symbol, timeframe, total_return_pct, warnings: [drawn] } };
}
