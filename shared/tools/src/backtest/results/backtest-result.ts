import type { Report } from '@marketglass/backtest/report/report';
import { countTrades, type Trade, unpackTrade } from '@marketglass/backtest/simulation/trade';
import { isoTime } from '@marketglass/core/time';
import type { ReportPeriod } from '@marketglass/performance/report';
import { fitTable, type Row, tableSchema, toTable } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { reportOutput } from '../../performance/report-result.ts';
import type { StudyArguments } from '../arguments.ts';
import type { LoadedStudy } from '../data/load.ts';
import { benchmarkOutput, figure, mainMetrics, metricsOutput, rounded } from './figures.ts';
import { describeSetting, settingOutput } from './setting.ts';
import { tradeRow } from './trades.ts';

const FIRST_TRADES = 20;
const MAX_MONTHS = 120;
const MAX_STRATEGY_TABLE_CHARACTERS = 4000;
const PERFORMERS = 3;

/** Every key is optional, since the actions `chart` and `report` give only some. */
export const backtestOutput = z
  .object({
    run_id: z.string(),
    ...settingOutput,
    total_days: z.number(),
    ...metricsOutput,
    return_after_costs_pct: z.number(),
    ...benchmarkOutput,
    excess_return_pct: z.number(),
    avg_win: figure,
    avg_loss: figure,
    payoff_ratio: figure,
    best_trade: z.number(),
    worst_trade: z.number(),
    avg_hold_time: z.string(),
    max_consecutive_losses: z.number(),
    signal_analysis: z.string(),
    symbols_count: z.number(),
    loaded_symbols: z.array(z.string()),
    per_symbol: tableSchema,
    top_performers: tableSchema,
    worst_performers: tableSchema,
    trades: tableSchema,
    top_trades: tableSchema,
    bottom_trades: tableSchema,
    monthly_pnl: tableSchema,
    equity: tableSchema,
    entry_signal_diagnostics: tableSchema,
    exit_signal_diagnostics: tableSchema,
    plots: z.record(z.string(), figure),
    logs: tableSchema,
    ...reportOutput,
  })
  .partial();

export type BacktestResult = z.input<typeof backtestOutput>;

function symbolParts({ perSymbol }: Report) {
  if (perSymbol.length === 1) return {};
  const rows = perSymbol.map(({ symbol, metrics, benchmark }) => ({
    symbol,
    ending_balance: metrics.ending_balance,
    net_profit: metrics.net_profit,
    ...mainMetrics(metrics),
    ...benchmark,
  }));
  const ranked = rows
    .map(({ symbol, total_return_pct }) => ({ symbol, total_return_pct }))
    .sort((a, b) => b.total_return_pct - a.total_return_pct);
  return {
    symbols_count: rows.length,
    loaded_symbols: rows.map(({ symbol }) => symbol),
    per_symbol: toTable(rows),
    top_performers: toTable(ranked.slice(0, PERFORMERS)),
    worst_performers: toTable(ranked.slice(-PERFORMERS).reverse()),
  };
}

function equityTable({ tableCurve: { time, equity, benchmark, drawdownPct } }: Report) {
  return toTable(
    Array.from(time, (open, point) => ({
      time: isoTime(open),
      equity: equity[point],
      benchmark: Number(benchmark[point]?.toPrecision(6)),
      drawdown_pct: Number(drawdownPct[point]?.toFixed(2)),
    })),
  );
}

function monthRow({ name, startEquity, endEquity, returnPct }: ReportPeriod) {
  return { month: name, pnl: endEquity - startEquity, return_pct: returnPct };
}

export function presentBacktest(report: Report, loaded: LoadedStudy, args: StudyArguments) {
  const symbols = loaded.study.markets.map(({ symbol }) => symbol);
  const tradeTable = (trades: Trade[]) => toTable(trades.map((trade) => tradeRow(trade, symbols)));
  const length = Math.min(FIRST_TRADES, countTrades(report.trades));
  const warnings = [...report.warnings];
  const fitted = (key: string, rows: Row[]) => {
    const table = fitTable(rounded(rows), MAX_STRATEGY_TABLE_CHARACTERS);
    if (table.rows.length < rows.length)
      warnings.push(`${key} has the first ${table.rows.length} of ${rows.length} rows.`);
    return table;
  };
  const { months } = report.performance;
  if (months.length > MAX_MONTHS) warnings.push(`monthly_pnl has the last ${MAX_MONTHS} months only.`);
  const tables = {
    trades: tradeTable(Array.from({ length }, (_, index) => unpackTrade(report.trades, index, report.tradeDetails))),
    top_trades: report.extremeTrades && tradeTable(report.extremeTrades.top),
    bottom_trades: report.extremeTrades && tradeTable(report.extremeTrades.bottom),
    monthly_pnl: toTable(months.slice(-MAX_MONTHS).map(monthRow)),
    equity: equityTable(report),
    ...Object.fromEntries(Object.entries(report.strategyTables).map(([key, rows]) => [key, fitted(key, rows)])),
  };
  return rounded<BacktestResult>({
    ...describeSetting(loaded, report.description, args, warnings),
    ...report.figures,
    signal_analysis: report.signalAnalysis,
    plots: report.plots,
    ...symbolParts(report),
    ...tables,
  });
}
