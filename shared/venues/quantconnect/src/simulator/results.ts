import { toCents } from '@marketglass/core/decimal';
import { isoTime } from '@marketglass/core/time';
import { drawdownsOf } from '@marketglass/performance/drawdowns';
import { annualRatio, returnBetween } from '@marketglass/performance/figures';
import type { Run } from './run.ts';

const dollars = (amount: number) => `$${amount.toLocaleString('en-US', { minimumFractionDigits: 2 })}`;

/** The API's dates outside orders have no T and no zone. */
export const apiDate = (time: number) => isoTime(time).slice(0, 19).replace('T', ' ');

const toThreeDecimals = (value: number) => Math.round(value * 1e3) / 1e3;

/** LEAN charts a drawdown as a negative percent. */
function drawdowns({ equity, startCash }: Run): [time: number, percent: number][] {
  const depths = drawdownsOf(
    equity.map(([, value]) => value),
    startCash,
  );
  return equity.map(([time], index) => [time, toThreeDecimals(-(depths[index] ?? 0))]);
}

export function figuresOf(run: Run) {
  const { equity, closedTrades, startCash } = run;
  const [start = 0] = equity[0] ?? [];
  const [end = 0, endEquity = startCash] = equity.at(-1) ?? [];
  const wins = closedTrades.filter((trade) => trade.isWin).length;
  const changes = equity.map(([, value], index) => returnBetween(equity[index - 1]?.[1] ?? startCash, value));
  const mean = changes.reduce((total, change) => total + change, 0) / changes.length;
  const variance = changes.reduce((total, change) => total + (change - mean) ** 2, 0) / changes.length;
  const perYear = (changes.length * 365 * 86_400) / (end - start);
  return {
    start: start * 1000,
    end: end * 1000,
    endEquity,
    wins,
    netProfit: toThreeDecimals(100 * returnBetween(startCash, endEquity)),
    drawdown: -drawdowns(run).reduce((worst, [, percent]) => Math.min(worst, percent), 0),
    sharpeRatio: toThreeDecimals(annualRatio(mean, Math.sqrt(variance), perYear)),
    winRate: Math.round((wins / closedTrades.length) * 100),
  };
}

export const parametersOf = ({ plan }: Run) => ({
  take_profit_percent: String(plan.takeProfitPercent),
  position_size: '15000',
});

/** The parts that the API's backtest and LEAN's result file share. */
export function resultOf(run: Run) {
  const { orders, closedTrades, totals } = run;
  const figures = figuresOf(run);
  return {
    statistics: {
      'Total Orders': String(orders.length),
      'Start Equity': run.startCash.toFixed(2),
      'End Equity': figures.endEquity.toFixed(2),
      'Net Profit': `${figures.netProfit.toFixed(3)}%`,
      Drawdown: `${figures.drawdown.toFixed(3)}%`,
      'Sharpe Ratio': String(figures.sharpeRatio),
      'Win Rate': `${figures.winRate}%`,
      'Total Fees': `$${totals.fees.toFixed(2)}`,
    },
    runtimeStatistics: {
      Equity: dollars(figures.endEquity),
      Fees: `-${dollars(totals.fees)}`,
      'Net Profit': dollars(toCents(totals.pnl - totals.fees)),
      Unrealized: dollars(totals.open),
      Volume: dollars(totals.volume),
    },
    totalPerformance: {
      tradeStatistics: {
        totalNumberOfTrades: closedTrades.length,
        numberOfWinningTrades: figures.wins,
        totalProfitLoss: String(totals.pnl),
        totalFees: String(closedTrades.reduce((total, trade) => total + trade.totalFees, 0)),
      },
      closedTrades,
    },
  };
}

export function chartsOf(run: Run) {
  const chart = (name: string, series: string, unit: string, values: number[][]) => ({
    name,
    chartType: 0,
    series: { [series]: { name: series, unit, values } },
  });
  const candles = run.equity.map(([time, value]) => [time, value, value, value, value]);
  return {
    'Strategy Equity': chart('Strategy Equity', 'Equity', '$', candles),
    Drawdown: chart('Drawdown', 'Equity Drawdown', '%', drawdowns(run)),
    Benchmark: chart('Benchmark', 'Benchmark', '$', run.benchmark),
  };
}

/** The run as the LEAN CLI leaves it on disk, by file name. */
export function leanFilesOf(run: Run): Record<string, string> {
  const { start, end } = figuresOf(run);
  const summary = {
    ...resultOf(run),
    charts: chartsOf(run),
    state: {
      StartTime: '2026-01-05T09:30:00Z',
      OrderCount: String(run.orders.length),
      Hostname: 'demo-host',
      Status: 'Completed',
    },
    algorithmConfiguration: {
      name: 'local',
      accountCurrency: 'USD',
      parameters: parametersOf(run),
      startDate: isoTime(start),
      endDate: isoTime(end),
    },
  };
  const orders = Object.fromEntries(run.orders.map(({ events: _events, ...order }) => [order.id, order]));
  const { tradeStatistics } = summary.totalPerformance;
  return {
    [`${run.plan.id}.json`]: JSON.stringify({ ...summary, orders }),
    [`${run.plan.id}-order-events.json`]: JSON.stringify(run.orders.flatMap((order) => order.events)),
    [`${run.plan.id}-summary.json`]: JSON.stringify({ ...summary, totalPerformance: { tradeStatistics } }),
  };
}
