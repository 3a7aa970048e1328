import { expectedFailure } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { COMPLETE, incomplete } from '@marketglass/venue-quantconnect';
import { readLocalCurves } from '@marketglass/venue-quantconnect/files';
import { type Curves, EQUITY_CHART, type Point, type Summary } from '@marketglass/venue-quantconnect/lean';
import { type Context, reporterOf } from './context.ts';
import type { RunSource } from './runs.ts';

export function readCurves(source: RunSource, context: Context): Promise<Curves> {
  if ('path' in source) return readLocalCurves(source.path, context.runtime);
  const report = reporterOf(context);
  return 'backtestId' in source
    ? context.venue.backtestCurves(source, report)
    : context.venue.liveCurves(source.projectId, report);
}

const noCurves = (): Curves => ({ equity: [], benchmark: [], thinnedBy: null, asOf: Date.now(), ...COMPLETE });

/** A cloud run that has figures has an equity curve too, even if the reply names no charts. */
function hasCurve(source: RunSource, { chartNames, statistics, runtimeStatistics }: Summary): boolean {
  if ('path' in source || chartNames.length > 0) return chartNames.includes(EQUITY_CHART);
  return Object.keys({ ...statistics, ...runtimeStatistics }).length > 0;
}

/** The curves are empty if the source has none. */
export async function readCurvesIfAny(source: RunSource, summary: Summary | null, context: Context): Promise<Curves> {
  return summary && hasCurve(source, summary) ? readCurves(source, context) : noCurves();
}

/** For an answer that is worth having without the curves. `loss` says what it then lacks, such as "end is null". */
export async function tryCurves(source: RunSource, summary: Summary | null, loss: string, context: Context) {
  const curves = await readCurvesIfAny(source, summary, context).catch(expectedFailure);
  if (!(curves instanceof CodedError)) return curves;
  const warning = `${loss}, since the equity curve could not be read (${curves.code}): ${curves.message}`;
  return { ...noCurves(), ...incomplete(warning) };
}

/** Why a curve lacks some of its points, as a sentence. */
export function whyThinned({ thinnedBy }: Curves, isLive: boolean): string | undefined {
  if (thinnedBy === null) return undefined;
  if (isLive) return "LEAN keeps only one or two points a day of a live run's equity.";
  return thinnedBy === 'api'
    ? 'QuantConnect left out points of the equity curve.'
    : "A summary file's equity curve is thinned, and can stop short of the end.";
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
