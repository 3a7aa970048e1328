import type { Figure } from '@marketglass/charts/figure';
import type { PerformanceReport } from '@marketglass/performance/report';
import { presentReport } from './report-result.ts';

/** A report's calendar of returns, and its drawdowns and ratios as tables. */
export function reportParts(report: PerformanceReport): Required<Pick<Figure, 'months' | 'years' | 'tables'>> {
  const { drawdowns, ratios } = presentReport(report);
  return {
    months: report.months.map(({ name, returnPct, isPart }) => ({ month: name, returnPct, isPartial: isPart })),
    years: report.years.map(({ name, returnPct, isPart }) => ({ year: Number(name), returnPct, isPartial: isPart })),
    tables: [
      { title: 'Deepest drawdowns', ...drawdowns },
      { title: 'Ratios', ...ratios },
    ],
  };
}
