import type { Figure } from '@marketglass/charts/figure';
import type { PerformanceReport } from '@marketglass/performance/report';
import type { Point } from '@marketglass/venue-quantconnect/lean';
import { curveBetween, seriesOf } from '../analysis/equity.ts';

/** What the starting balance would have been worth in the benchmark. */
function heldBenchmark(prices: Point[], { startTime, endTime, startEquity }: PerformanceReport) {
  const { time, value } = seriesOf(curveBetween(prices, startTime, endTime));
  const [firstPrice = 1] = value;
  return { name: 'Benchmark', time, values: value.map((price) => (price / firstPrice) * startEquity) };
}

/** Equity beside the benchmark, its drawdown and its calendar of returns. */
export function performanceFigure(report: PerformanceReport, equity: Point[], benchmark: Point[]): Partial<Figure> {
  const { ratios, benchmarkRatios } = report;
  const { time, value } = seriesOf(equity);
  return {
    stats: [
      { label: 'Return', value: ratios.total_return_pct, unit: '%', isChange: true },
      { label: 'Benchmark', value: benchmarkRatios?.total_return_pct ?? null, unit: '%', isChange: true },
      { label: 'A year', value: ratios.annualized_return_pct, unit: '%', isChange: true },
      { label: 'Max drawdown', value: ratios.max_drawdown_pct, unit: '%' },
      { label: 'Sharpe', value: ratios.sharpe_ratio },
      { label: 'Volatility', value: ratios.volatility_pct, unit: '%' },
    ],
    equity: { time, values: value, benchmark: benchmarkRatios && heldBenchmark(benchmark, report) },
    months: report.months.map(({ name, returnPct, isPart }) => ({ month: name, returnPct, isPartial: isPart })),
    years: report.years.map(({ name, returnPct, isPart }) => ({ year: Number(name), returnPct, isPartial: isPart })),
  };
}
