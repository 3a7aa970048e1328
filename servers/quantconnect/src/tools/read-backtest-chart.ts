import { invalidInput } from '@marketglass/core/errors';
import { type BacktestIds, incomplete, mergeWarnings, routes } from '@marketglass/venue-quantconnect';
import { nameOf, openLocalRun } from '@marketglass/venue-quantconnect/files';
import { Malformed, readChart, runWarnings } from '@marketglass/venue-quantconnect/lean';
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
import { readTool } from './support/read-tool.ts';
import { sourceOf } from './support/source.ts';

async function localChart(path: string, request: ChartRequest, { runtime }: Context) {
  const { charts, orders, summary, file } = await openLocalRun(path, runtime);
  const name = nameAmong(request.name, Object.keys(charts), 'chart');
  try {
    return {
      name,
      series: readChart(charts[name]),
      asOf: Date.now(),
      completeness: mergeWarnings(
        !!summary && runWarnings(summary),
        !orders &&
          incomplete("A summary file's chart is thinned and can stop short of the end. Give the full result file."),
      ),
    };
  } catch (error) {
    throw error instanceof Malformed
      ? invalidInput(`The chart in ${nameOf(file)} is damaged: ${error.message}.`)
      : error;
  }
}

async function cloudChart(ids: BacktestIds, request: ChartRequest, context: Context) {
  const { data: summary } = await context.venue.backtestSummary(ids);
  const name = summary.chartNames.length > 0 ? nameAmong(request.name, summary.chartNames, 'chart') : request.name;
  const chart = { name, from: request.from, to: request.to };
  const { data: series, asOf } = await context.venue.backtestChart(ids, summary, chart, reporterOf(context));
  return { name, series, asOf, completeness: runWarnings(summary) };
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
