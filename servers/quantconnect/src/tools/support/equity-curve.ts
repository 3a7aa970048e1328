import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { chartParams } from '@marketglass/venue-quantconnect/cloud-backtest';
import { backtests } from '@marketglass/venue-quantconnect/endpoints/backtests';
import { EQUITY_CHART, type Point, readChart, type Series } from '@marketglass/venue-quantconnect/lean/chart';
import type { Summary } from '@marketglass/venue-quantconnect/lean/summary';
import { openLocalRun } from '../../files/local-run.ts';
import { type Context, reporterOf } from './context.ts';
import type { Source } from './source.ts';

async function readEquityChart(source: Source, summary: Summary, context: Context): Promise<Series[]> {
  if ('path' in source) return readChart((await openLocalRun(source.path, context.runtime)).charts[EQUITY_CHART]);
  const params = chartParams(source, summary, EQUITY_CHART);
  return (await context.venue.readWhenReady(backtests.chart, params, reporterOf(context))).data;
}

/** Empty where the source has no curve or it cannot be read. What depends on it is then null, and the rest still stands. */
export async function readEquityCurve(source: Source, summary: Summary, context: Context): Promise<Point[]> {
  if (!summary.chartNames.includes(EQUITY_CHART)) return [];
  const chart = await readEquityChart(source, summary, context).catch(expectedFailure);
  return chart instanceof CodedError ? [] : (chart.find(({ name }) => name === 'Equity')?.points ?? []);
}

export const isCutShort = ({ error, status, isFinished }: Summary) =>
  error !== null || isFinished === false || /error|stopped|liquidated/i.test(status ?? '');

/** The dates that a run covered. Those that it was set to cover stand in for a missing curve, unless it was cut short. */
export function datesCovered(summary: Summary, curve: Point[]): { start: number | null; end: number | null } {
  return {
    start: curve[0]?.[0] ?? summary.start,
    end: curve.at(-1)?.[0] ?? (isCutShort(summary) ? null : summary.end),
  };
}
