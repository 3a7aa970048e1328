import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { openLocalRun } from '@marketglass/venue-quantconnect/files';
import { EQUITY_CHART, type Point, readChart, type Series, type Summary } from '@marketglass/venue-quantconnect/lean';
import { type Context, reporterOf } from './context.ts';
import type { Source } from './source.ts';

async function readEquityChart(source: Source, summary: Summary, context: Context): Promise<Series[]> {
  if ('path' in source) return readChart((await openLocalRun(source.path, context.runtime)).charts[EQUITY_CHART]);
  return (await context.venue.backtestChart(source, summary, { name: EQUITY_CHART }, reporterOf(context))).data;
}

/** The curve is empty if the source has none or it cannot be read, so that only the figures that need it are null. */
export async function readEquityCurve(source: Source, summary: Summary, context: Context): Promise<Point[]> {
  if (!summary.chartNames.includes(EQUITY_CHART)) return [];
  const chart = await readEquityChart(source, summary, context).catch(expectedFailure);
  return chart instanceof CodedError ? [] : (chart.find(({ name }) => name === 'Equity')?.points ?? []);
}

export const isCutShort = ({ error, status, isFinished }: Summary) =>
  error !== null || isFinished === false || /error|stopped|liquidated/i.test(status ?? '');

/** The dates that a run covered. With no curve, its configured dates are used, but not the end of a run cut short. */
export function datesCovered(summary: Summary, curve: Point[]): { start: number | null; end: number | null } {
  return {
    start: curve[0]?.[0] ?? summary.start,
    end: curve.at(-1)?.[0] ?? (isCutShort(summary) ? null : summary.end),
  };
}
