import type { BarPanel, Figure } from '@marketglass/charts/figure';
import { groupBy } from '@marketglass/core/collections';
import type { Returns } from '../analysis/comparison/period.ts';
import type { ProfitComparison } from '../analysis/comparison/profit.ts';
import { percentChange } from '../analysis/equity.ts';

const MAX_SYMBOLS = 12;
const MAX_CURRENCIES = 3;

function differencePanels({ bySymbol, byMonth, isNet }: ProfitComparison): BarPanel[] {
  const basis = isNet ? 'after fees' : 'before fees';
  const known = bySymbol.filter(({ difference }) => difference !== null);
  return [...groupBy(known, ({ currency }) => currency)].slice(0, MAX_CURRENCIES).flatMap(([unit, symbols]) => {
    const months = byMonth.filter(({ currency }) => currency === unit);
    const which = symbols.length > MAX_SYMBOLS ? `the ${MAX_SYMBOLS} symbols that differ most` : 'by symbol';
    const panels: BarPanel[] = [
      {
        title: `Closed trades, b less a, by month, ${basis}`,
        by: 'month',
        bars: months.map(({ month, difference }) => ({ label: month, value: difference })),
      },
      {
        title: `Closed trades, b less a, ${which}, ${basis}`,
        by: 'name',
        bars: symbols.slice(0, MAX_SYMBOLS).map(({ symbol, difference }) => ({ label: symbol, value: difference })),
      },
    ];
    return panels.filter(({ bars }) => bars.length > 0).map((panel) => ({ ...panel, unit, isChange: true }));
  });
}

/** Each run's return over the dates that all cover, and where two runs' profit differs. */
export function comparisonFigure(
  runs: (Returns & { name: string })[],
  profit: ProfitComparison | undefined,
): Pick<Figure, 'stats' | 'lines' | 'bars'> {
  const drawn = runs.flatMap(({ report, ...run }) => (report ? { ...run, report } : []));
  const series = drawn.map(({ label, name, curve, report }) => ({
    name: `${label}: ${name}`,
    time: curve.map(([time]) => time),
    values: curve.map(([, equity]) => percentChange(report.startEquity, equity)),
  }));
  return {
    stats: drawn.map(({ label, report }) => ({
      label: `Return of ${label}`,
      value: report.ratios.total_return_pct,
      unit: '%',
      isChange: true,
    })),
    lines: series.length > 0 ? [{ title: 'Return', unit: '%', series }] : [],
    bars: profit ? differencePanels(profit) : [],
  };
}
