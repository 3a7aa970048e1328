// Checks QuantConnect's answers against the books that the simulated strategy keeps for itself.

import { lazy } from '@marketglass/core/lazy';
import { isoTime, SECOND } from '@marketglass/core/time';
import { simulateRun } from '@marketglass/venue-quantconnect/simulator';
import { DEMO_BACKTEST, DEMO_DEPLOYMENT } from '@marketglass/venue-quantconnect/simulator/ids';
import { STOPPED_PLANS } from '@marketglass/venue-quantconnect/simulator/live-routes';
import type { Row } from '../judge/answer.ts';
import type { Subject } from '../subjects.ts';
import { type Check, total } from './check.ts';
import { timeOf } from './markets.ts';

type Run = ReturnType<typeof simulateRun>;

const loadRuns = lazy(async () => {
  const latest = simulateRun({ id: DEMO_DEPLOYMENT, orders: 230, takeProfitPercent: 2 });
  const backtest = simulateRun({ id: DEMO_BACKTEST, orders: 640, takeProfitPercent: 2 });
  return { backtest, latest, deployments: [...STOPPED_PLANS.map((plan) => simulateRun(plan)), latest] };
});

const STATUSES: Record<number, string> = { 3: 'filled', 5: 'canceled', 7: 'rejected' };

function ordersOf({ orders }: Run): Row[] {
  return orders.map(({ symbol, quantity, price, status, time }) => ({
    created_at: time,
    symbol: symbol.value,
    side: quantity > 0 ? 'buy' : 'sell',
    status: STATUSES[status],
    quantity: Math.abs(quantity),
    average_price: price || undefined,
  }));
}

function tradesOf({ closedTrades }: Run): Row[] {
  return closedTrades.map((trade) => ({
    entry_time: trade.entryTime,
    exit_time: trade.exitTime,
    symbol: trade.symbols[0]?.value,
    quantity: trade.quantity,
    entry_price: trade.entryPrice,
    exit_price: trade.exitPrice,
    pnl: trade.profitLoss,
    fees: trade.totalFees,
  }));
}

function holdingsOf({ stocks }: Run): Row[] {
  return stocks.flatMap(({ symbol, cents, lot }) => {
    if (!lot) return [];
    const profit = ((cents - lot.cents) * lot.quantity) / 100;
    return { symbol: symbol.value, quantity: lot.quantity, average_price: lot.cents / 100, unrealized_pnl: profit };
  });
}

/** The strategy sells each lot whole, so a lot is held until its symbol's next fill. */
function heldAt(run: Run, time: number): Row[] {
  const fills = ordersOf(run).filter(({ status, created_at: at }) => status === 'filled' && timeOf(at) <= time);
  const latest = [...new Map(fills.map((fill) => [fill.symbol, fill])).values()];
  return latest
    .filter(({ side }) => side === 'buy')
    .map(({ symbol, quantity, average_price }) => ({ symbol, quantity, average_price }));
}

/** Each order writes one line, which starts with its time and its symbol. */
function checkLogs(given: Row[], runs: Run[], query: unknown, check: Check): void {
  const starts = runs
    .flatMap(({ orders }) => orders.map(({ time, symbol }) => `${time.slice(0, 19).replace('T', ' ')} ${symbol.value}`))
    .filter((start) => start.toLowerCase().includes(String(query ?? '')));
  check.value('the number of lines', given.length, starts.length);
  for (const [index, start] of starts.entries())
    check.value(`line ${index}`, String(given[index]?.text).slice(0, start.length), start);
}

function checkFigures({ fields, allRows }: Subject['truth'], run: Run, check: Check): void {
  const trades = tradesOf(run);
  const endEquity = run.equity.at(-1)?.[1] ?? 0;
  const figures: Row = {
    equity_change: endEquity - run.startCash,
    return_pct: 100 * (endEquity / run.startCash - 1),
    total_orders: run.orders.length,
    total_fees: run.totals.fees,
    volume: run.totals.volume,
    gross_pnl: run.totals.pnl,
    closed_trades: trades.length,
    winning_trades: trades.filter(({ pnl }) => Number(pnl) > 0).length,
    'statistics.Total Orders': String(run.orders.length),
    'statistics.End Equity': endEquity.toFixed(2),
    'runtime_statistics.Fees': `-$${run.totals.fees.toFixed(2)}`,
  };
  for (const name in figures) if (fields.has(name)) check.value(name, fields.get(name), figures[name], 1e-4);
  // A comparison ends with its shorter run. It has a column for each run, this one first, and its profits are net.
  const end = timeOf(fields.get('common_end')) || Infinity;
  for (const { symbol, gross_pnl: own, a: first } of allRows.get('pnl_by_symbol') ?? []) {
    const ofSymbol = trades.filter((trade) => trade.symbol === symbol && timeOf(trade.exit_time) <= end);
    const fees = own === undefined ? total(ofSymbol, (trade) => trade.fees) : 0;
    check.value(`the profit on ${symbol}`, own ?? first, total(ofSymbol, ({ pnl }) => pnl) - fees);
  }
  const equity = new Map(run.equity.map(([time, value]) => [isoTime(time * SECOND), value]));
  for (const { time, value } of allRows.get('points') ?? [])
    check.value(`the equity at ${time}`, value, equity.get(String(time)));
  for (const { month, return_pct: own, a: first } of allRows.get('monthly_returns') ?? []) {
    const start = new Date(timeOf(`${month}-01T00:00:00Z`));
    const before = (time: number) =>
      run.equity.findLast(([seconds]) => seconds * SECOND < Math.min(time, end + 1))?.[1] ?? run.startCash;
    const growth = (1 / before(start.getTime())) * before(start.setUTCMonth(start.getUTCMonth() + 1));
    check.value(`the growth in ${month}`, 1 + Number(own ?? first) / 100, growth, 1e-5);
  }
}

export async function checkQuantConnect({ name, example, truth }: Subject, check: Check): Promise<void> {
  const { backtest, latest, deployments } = await loadRuns();
  const isLive = name.includes('_live_');
  const run = isLive ? latest : backtest;
  const asked = isLive ? deployments.filter(({ plan }) => plan.id === (example.algorithm_id ?? plan.id)) : [backtest];
  const rowsOf = (table: string) => truth.allRows.get(table);
  if (name.endsWith('_orders') && rowsOf('orders')) check.rows('orders', rowsOf('orders'), asked.flatMap(ordersOf));
  if (name.endsWith('_logs')) checkLogs(rowsOf('logs') ?? [], asked, example.query, check);
  if (rowsOf('trades')) check.rows('trades', rowsOf('trades'), tradesOf(run));
  if (rowsOf('holdings'))
    check.rows(
      'holdings',
      rowsOf('holdings'),
      example.at ? heldAt(run, timeOf(truth.fields.get('at'))) : holdingsOf(run),
    );
  if (rowsOf('cash')) check.rows('cash', rowsOf('cash'), [{ currency: 'USD', amount: run.totals.cash }]);
  if (rowsOf('insights')) {
    const insights = tradesOf(run).map(({ symbol, entry_time: time }) => ({ symbol, generated_at: time }));
    check.rows('insights', rowsOf('insights'), insights);
  }
  if (rowsOf('deployments')) {
    const held = deployments.map(({ plan, equity }) => ({ deploy_id: plan.id, equity: equity.at(-1)?.[1] }));
    check.rows('deployments', rowsOf('deployments'), held);
  }
  for (const row of name.startsWith('compare') ? [] : (rowsOf('backtests') ?? [])) {
    const netProfit = 100 * ((backtest.equity.at(-1)?.[1] ?? 0) / backtest.startCash - 1);
    if (row.backtest_id === DEMO_BACKTEST) check.value('net_profit', row.net_profit, netProfit, 1e-4);
  }
  checkFigures(truth, run, check);
}
