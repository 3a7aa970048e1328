import { type BacktestIds, routes } from '@marketglass/venue-quantconnect';
import { runWarnings } from '@marketglass/venue-quantconnect/lean';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { backtestSource } from './support/arguments.ts';
import {
  type ChartRequest,
  chartAnswer,
  chartInput,
  chartOutput,
  nameAmong,
  unwrapChart,
} from './support/chart-answer.ts';
import { type Context, reporterOf } from './support/context.ts';
import { localChart } from './support/local-chart.ts';
import { readTool } from './support/read-tool.ts';
import { runTitleOf } from './support/runs.ts';
import { sourceOf } from './support/source.ts';

async function cloudChart(ids: BacktestIds, request: ChartRequest, context: Context) {
  const { data: summary } = await context.venue.backtestSummary(ids);
  const name = summary.chartNames.length > 0 ? nameAmong(request.name, summary.chartNames, 'chart') : request.name;
  const chart = { name, from: request.from, to: request.to };
  const { data: series, asOf } = await context.venue.backtestChart(ids, summary, chart, reporterOf(context));
  const run = { name: runTitleOf(ids, summary.name), currency: summary.accountCurrency };
  return { name, series, run, asOf, completeness: runWarnings(summary) };
}

export const readBacktestChart = readTool({
  name: 'read_backtest_chart',
  title: 'Backtest chart',
  description: "A backtest's chart, thinned, with an optional PNG. read_backtest names its charts.",
  routes: [...routes.backtestSummary, ...routes.backtestChart],
  input: z.object({ ...backtestSource, ...chartInput.shape }),
  translate: unwrapChart,
  output: chartOutput,
  example: BACKTEST_EXAMPLE,
  async run(args, context) {
    const source = sourceOf(args);
    const chart = await ('path' in source ? localChart(source.path, args, context) : cloudChart(source, args, context));
    return chartAnswer(chart, args, context);
  },
});
