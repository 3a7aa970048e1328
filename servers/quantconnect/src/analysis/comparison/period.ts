// Runs are compared by return, since their capital differs, and only over the dates that all of them cover.
import { type PerformanceReport, reportOfSamples } from '@marketglass/performance/report';
import type { Row } from '@marketglass/toolkit/table';
import type { Point } from '@marketglass/venue-quantconnect/lean';
import { curveBetween, seriesOf, toPercentPlaces } from '../equity.ts';

/** Both ends are included. */
export interface Period {
  start: number;
  end: number;
}

/** Undefined if a run's dates are unknown, or the runs share none. */
export function commonPeriod(periods: (Period | undefined)[]): Period | undefined {
  if (!periods.every((period) => period !== undefined)) return undefined;
  const start = Math.max(...periods.map((period) => period.start));
  const end = Math.min(...periods.map((period) => period.end));
  return start <= end ? { start, end } : undefined;
}

export interface Returns {
  label: string;
  /** Empty for a run that has no curve. */
  curve: Point[];
  report: PerformanceReport | undefined;
}

export function returnsDuring(label: string, equity: Point[], { start, end }: Period): Returns {
  const curve = curveBetween(equity, start, end);
  return { label, curve, report: curve.length > 0 ? reportOfSamples(seriesOf(curve)) : undefined };
}

const rounded = (figure: number | null | undefined) => (typeof figure === 'number' ? toPercentPlaces(figure) : null);

export const returnsRow = ({ label, report }: Returns): Row => ({
  backtest: label,
  return_pct: rounded(report?.ratios.total_return_pct),
  max_drawdown_pct: rounded(report?.ratios.max_drawdown_pct),
  sharpe_ratio: rounded(report?.ratios.sharpe_ratio),
  start_equity: report?.startEquity,
  end_equity: report?.endEquity,
});

/** Each run's return in percent by UTC month. Two runs also get their difference, `b` less `a`. */
export function returnsByMonth(runs: Returns[]): Row[] {
  const monthsOf = runs.map(({ report }) => new Map(report?.months.map((month) => [month.name, month])));
  const names = [...new Set(monthsOf.flatMap((months) => [...months.keys()]))].sort();
  return names.map((name) => {
    const months = monthsOf.map((own) => own.get(name));
    const returns = months.map((month) => month?.returnPct ?? null);
    const [a = null, b = null] = returns;
    return {
      month: name,
      ...Object.fromEntries(runs.map(({ label }, index) => [label, rounded(returns[index])])),
      difference: runs.length === 2 && a !== null && b !== null ? rounded(b - a) : null,
      partial: months.some((month) => month?.isPart),
    };
  });
}
