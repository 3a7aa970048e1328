import { DAY } from '@marketglass/core/time';
import { offsetName } from '@marketglass/core/time-zones';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { type PerformanceReport, reportOfBars } from '@marketglass/performance/report';
import { presentReport } from '../../performance/report-result.ts';
import type { BacktestResult } from './backtest-result.ts';
import type { Run } from './runs.ts';

const THINNED = 'This run was stored with a thinned curve and no report. Run it again for an exact one.';

/** A run that was stored with no report has only its chart's curve. Its result has the ratios of the full one. */
function reportOfChart({ result, curve }: Run, barMs: number, zoneMs: number): PerformanceReport {
  const start = result.starting_balance ?? 0;
  const isWhole = curve.time.length === result.bars;
  const periodsPerYear = result.periods_per_year ?? Number.NaN;
  const report = reportOfBars({ ...curve, start, barMs, periodsPerYear }, { offset: zoneMs });
  if (isWhole) return report;
  const { annualized_return_pct = null, sharpe_ratio = null, sortino_ratio = null, calmar_ratio = null } = result;
  const known = { annualized_return_pct, sharpe_ratio, sortino_ratio, calmar_ratio, volatility_pct: null };
  return { ...report, ratios: { ...report.ratios, ...known }, benchmarkRatios: undefined, relative: undefined };
}

export const performanceOf = (run: Run, zoneMs: number) =>
  run.performance ?? reportOfChart(run, parseTimeframe(run.result.timeframe ?? '1d').ms, zoneMs);

/** The performance report of a kept run. Whatever was in doubt about the run is in doubt here too. */
export function presentRunReport(run: Run, zoneMs: number): BacktestResult {
  const { run_id, strategy_name, symbol, timeframe = '1d', bars, complete, gaps, as_of, warnings = [] } = run.result;
  const { ms: barMs, months } = parseTimeframe(timeframe);
  const isThinned = !run.performance && run.curve.time.length !== bars;
  const report = presentReport(performanceOf(run, zoneMs), {
    timezone: offsetName(zoneMs),
    benchmark: 'buy and hold',
    returns: timeframe,
    thinnedBecause: isThinned ? THINNED : undefined,
  });
  const straddlesMonths = barMs > DAY && !months;
  const months_basis = straddlesMonths ? `Each ${timeframe} bar counts in the month in which it opens.` : undefined;
  return {
    run_id,
    strategy_name,
    symbol,
    timeframe,
    currency: run.result.currency ?? null,
    ...report,
    assumptions: { ...report.assumptions, months_basis },
    gaps,
    complete: complete && !isThinned,
    warnings: [...warnings.filter((warning) => !warning.startsWith('monthly_pnl')), ...report.warnings],
    as_of,
  };
}
