import { countTrades, unpackTrade } from '@marketglass/backtest/simulation/trade';
import type { Equity, Figure, Stat, Trade } from '@marketglass/charts/figure';
import { reportParts } from '../../performance/report-figure.ts';
import { type BacktestResult, backtestOutput } from './backtest-result.ts';
import { headingOf, nameOf } from './heading.ts';
import { performanceOf } from './run-report.ts';
import { type RunSeries, seriesLosses } from './run-series.ts';
import { type Run, unkeptTradeWarnings } from './runs.ts';

export const BENCHMARK = 'Buy and hold';

export function statsOf(result: BacktestResult): Stat[] {
  const percent = (label: string, value: number | null = null, isChange = false) => ({
    label,
    value,
    unit: '%',
    isChange,
  });
  return [
    percent('Return', result.total_return_pct, true),
    percent(BENCHMARK, result.benchmark_return_pct, true),
    percent('Max drawdown', result.max_drawdown_pct),
    { label: 'Sharpe ratio', value: result.sharpe_ratio ?? null },
    { label: 'Trades', value: result.total_trades ?? null },
    { label: 'Profit factor', value: result.profit_factor ?? null },
  ];
}

function tradesOf({ result, trades, details, symbols }: Run): Trade[] {
  const names = symbols.map((symbol) => nameOf(symbol, result));
  return Array.from({ length: countTrades(trades) }, (_, index) => {
    const { market, quantity, entryTime, entryPrice, exitTime, exitPrice, pnl, reason, detail } = unpackTrade(
      trades,
      index,
      details,
    );
    const isOpen = reason === 'open';
    const cause = isOpen ? undefined : detail?.[1] || reason.replaceAll('_', ' ');
    return {
      symbol: names[market],
      side: quantity > 0 ? 'long' : 'short',
      quantity: Math.abs(quantity),
      entryTime,
      entryPrice,
      exitTime: isOpen ? null : exitTime,
      exitPrice: isOpen ? null : exitPrice,
      pnl,
      returnPct: (100 * pnl) / Math.abs(quantity * entryPrice),
      note: [detail?.[0], cause].filter(Boolean).join(' → '),
    };
  });
}

function equityOf({ result, curve: thinned }: Run, series: RunSeries | undefined): Equity {
  const { time, equity: values, benchmark } = series?.curve ?? thinned;
  return {
    time,
    values,
    startingBalance: result.starting_balance,
    benchmark: { name: BENCHMARK, time, values: benchmark },
    drawdownPct: series?.curve ? undefined : thinned.drawdownPct,
  };
}

/** Whatever the figure shows less exactly than the run knew it. */
function lossesOf(run: Run, series: RunSeries | undefined): string[] {
  const isThinned = !series?.curve && run.curve.time.length !== run.result.bars;
  const alsoReturns = run.performance ? '' : ', so the returns and drawdowns are approximate';
  return [
    ...(series ? seriesLosses(series) : ["This run's candles are not kept. Run it again to see them."]),
    ...(isThinned ? [`The equity curve is thinned to the low and high of each stretch${alsoReturns}.`] : []),
    ...unkeptTradeWarnings(run),
  ];
}

export function runFigure(run: Run, series: RunSeries | undefined, demo: boolean, zoneMs: number): Figure {
  const { result } = run;
  const { currency, logs, per_symbol: symbols } = backtestOutput.parse(result);
  const { tables, ...calendar } = reportParts(performanceOf(run, zoneMs));
  return {
    ...headingOf(result, demo, zoneMs, ['Backtest']),
    stats: [
      ...statsOf(result),
      { label: 'Win rate', value: result.win_rate_pct ?? null, unit: '%' },
      { label: 'Net profit', value: result.net_profit ?? null, unit: currency, isChange: true },
    ],
    prices: series?.prices.map((prices) => ({ ...prices, symbol: nameOf(prices.symbol, result) ?? '', currency })),
    equity: equityOf(run, series),
    trades: tradesOf(run),
    ...calendar,
    tables: [
      ...(symbols ? [{ title: 'By symbol', ...symbols }] : []),
      ...tables,
      ...(logs ? [{ title: 'Log', ...logs }] : []),
    ],
    notes: [
      ...lossesOf(run, series),
      ...(result.warnings ?? []).filter((warning) => !warning.startsWith('monthly_pnl')),
    ],
  };
}
