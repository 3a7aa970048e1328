import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import type { Answer } from '@marketglass/gate/client';
import type { ReportProgress } from '@marketglass/markets/paging/by-offset';
import { backtestChartParams, liveChartParams } from './charts.ts';
import type { QuantConnectClient } from './client.ts';
import { type BacktestIds, readCloudSummary } from './cloud-backtest.ts';
import { incomplete, mergeWarnings } from './completeness.ts';
import { backtests } from './endpoints/backtests.ts';
import { live } from './endpoints/live.ts';
import { runWarnings } from './lean/backtest.ts';
import { EQUITY_CHART, type Series } from './lean/chart.ts';
import { BENCHMARK_CHART, benchmarkIn, type Curves, equityIn, skipsDays } from './lean/curves.ts';

/** LEAN takes about 4,000 points and one more each day, so this is over twice what a run of 40 years has. */
const CURVE_POINTS = 40_000;

/** `names` are the run's charts, or empty if QuantConnect does not list them. A curve is worth having without its benchmark. */
async function readBoth(names: string[], readChart: (name: string) => Promise<Answer<Series[]>>) {
  const readIfListed = async (name: string) =>
    names.length === 0 || names.includes(name) ? readChart(name) : { data: [], asOf: Date.now() };
  const { data: chart, asOf } = await readIfListed(EQUITY_CHART);
  const benchmark = await readIfListed(BENCHMARK_CHART).catch(expectedFailure);
  const hasFailed = benchmark instanceof CodedError;
  return {
    equity: equityIn(chart),
    benchmark: hasFailed ? [] : benchmarkIn(benchmark.data),
    asOf,
    ...mergeWarnings(hasFailed && incomplete(`The benchmark was left out (${benchmark.code}): ${benchmark.message}`)),
  };
}

export async function readBacktestCurves(
  client: QuantConnectClient,
  ids: BacktestIds,
  report: ReportProgress,
): Promise<Curves> {
  const { data: summary } = await readCloudSummary(client, ids);
  const curves = await readBoth(summary.chartNames, (name) => {
    const params = { ...backtestChartParams(ids, summary, { name }), count: CURVE_POINTS };
    return client.readWhenReady(backtests.chart, params, report);
  });
  // The reply does not say whether points were dropped. Keeping every second one would leave over half of the count.
  const isThinned = curves.equity.length > CURVE_POINTS / 2 || skipsDays(curves.equity);
  return { ...curves, thinnedBy: isThinned ? 'api' : null, ...mergeWarnings(curves, runWarnings(summary)) };
}

/** The latest deployment's curves. LEAN cuts a live curve to a point a day once it is two days old. */
export async function readLiveCurves(
  client: QuantConnectClient,
  projectId: number,
  report: ReportProgress,
): Promise<Curves> {
  const { charts, launched } = (await client.read(live.read, { projectId })).data;
  const from = launched ? Date.parse(launched) : undefined;
  const curves = await readBoth(charts, (name) => {
    const params = { ...liveChartParams(projectId, { name, from }), count: CURVE_POINTS };
    return client.readWhenReady(live.chart, params, report);
  });
  return { ...curves, thinnedBy: 'lean' };
}
