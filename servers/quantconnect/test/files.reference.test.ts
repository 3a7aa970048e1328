// Every real file, through every tool that takes a path.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { referencePath } from '@marketglass/testing/reference';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { NO_KEYS, quantconnect, withFiles } from './support.ts';

const folder = referencePath('quantconnect');
const serving = () => quantconnect({ args: ['--allow-dir', folder], env: NO_KEYS });
const textOf = (path) => readFileSync(join(folder, path), 'utf8');
const SETS = readdirSync(folder).filter((name) => !name.includes('.'));
const FILES = SETS.flatMap((set) => readdirSync(join(folder, set)).map((name) => `${set}/${name}`));

const ORDERS = ['analyze_backtest_orders', 'read_backtest_orders', 'read_backtest_trades'];
const STATISTICS = ['read_backtest', 'list_backtests'];
const LIVE = ['read_live_portfolio', 'read_live_orders', 'read_live_chart'];
const CURVES = ['read_backtest_chart', 'read_backtest_performance'];
const LOGS = ['read_backtest_logs', 'read_live_logs'];

/** The tools that must answer for a file, apart from those that need a chart or a log which not every set has. */
function toolsFor(path) {
  if (path.endsWith('statistics.json')) return [];
  if (path.endsWith('log.txt')) return LOGS;
  if (path.endsWith('summary.json')) return [...STATISTICS, 'analyze_backtest_orders'];
  if (/(events|orders)\.(json|csv)$/.test(path)) return [...ORDERS, 'read_live_orders'];
  return [...ORDERS, ...STATISTICS, ...(path.startsWith('made-live') ? [...LIVE, ...CURVES] : [])];
}

test.each(FILES)('%s is answered by each tool, or refused for what it lacks', async (path) => {
  const { raw } = await serving();
  for (const tool of [...ORDERS, ...STATISTICS, ...LIVE, ...CURVES, ...LOGS, 'read_backtest_holdings']) {
    const { isError, content } = await raw(tool, { path });
    if (toolsFor(path).includes(tool)) expect(isError ?? false, `${tool}: ${content[0].text}`).toBe(false);
    else if (isError)
      expect(content[0].text, tool).toMatch(
        /\bno (\w+ )?(orders|statistics|charts?|holdings|log|equity|closed trades)|not a (live run|LEAN result)/,
      );
  }
});

const EVENTS = FILES.filter((path) => /\/\d+-order-events/.test(path));

test.each(EVENTS)('%s alone gives the orders and figures that it gives with its result', async (path) => {
  const { call } = await serving();
  const read = async (path) => {
    const { total_orders, by_status, total_fees, volume, closed_trades, gross_pnl, symbols_left_open } = await call(
      'analyze_backtest_orders',
      { path },
    );
    const rows = records((await call('read_backtest_orders', { path, limit: 90 })).orders);
    const orders = rows.map((row) =>
      ['id', 'side', 'status', 'quantity', 'filled', 'average_price', 'price', 'trigger_price', 'fee'].map(
        (key) => row[key],
      ),
    );
    return { total_orders, by_status, total_fees, volume, closed_trades, gross_pnl, symbols_left_open, orders };
  };
  expect(await read(path)).toEqual(await read(path.replace('-order-events', '')));
});

test.each(FILES.filter((path) => path.endsWith('log.txt')))('%s has every line, from its folder too', async (path) => {
  const { call } = await serving();
  const lines = textOf(path).trimEnd().split(/\r?\n/);
  const last = await call('read_backtest_logs', { path: path.split('/')[0], tail: true, limit: 1 });
  expect([last.total, last.logs.rows]).toEqual([lines.length, [[lines.length, lines.at(-1)]]]);
});

test('the live folder is one deployment of 3 orders, 3.00 of fees and one trade of 98.45', async () => {
  const { call } = await serving();
  const paths = ['made-live-layout', ...FILES.filter((path) => path.startsWith('made-live'))];
  for (const path of paths) {
    const analysis = await call('analyze_backtest_orders', { path });
    expect(analysis, path).toMatchObject({ total_orders: 3, total_fees: 3, closed_trades: 1, gross_pnl: 98.45 });
  }
  const path = 'made-live-layout';
  const { holdings, complete } = await call('read_live_portfolio', { path });
  expect([complete, ...records(holdings).map(({ symbol, quantity }) => [symbol, quantity])]).toEqual([
    true,
    ['GOOGL', 6],
    ['SPY', -26],
  ]);
  const own = JSON.parse(textOf(`${path}/L-1863255748.json`)).charts['Strategy Equity'].series.Equity.values;
  const chart = await call('read_live_chart', { path, series: 'Equity' });
  expect(records(chart.points).map(({ value }) => value)).toEqual(own.map((point) => point.at(-1)));
  expect((await call('read_live_orders', { path })).complete).toBe(true);
});

test("a trades CSV written from a result gives that result's trades", async () => {
  const { closedTrades } = JSON.parse(textOf('cli-ema-433/1113064533.json')).totalPerformance;
  const rows = closedTrades.map((trade) => [
    trade.entryTime,
    trade.symbol.value,
    trade.exitTime,
    trade.direction ? 'Sell' : 'Buy',
    ...['entryPrice', 'exitPrice', 'quantity', 'profitLoss', 'totalFees', 'mae', 'mfe'].map((key) => trade[key]),
  ]);
  const header = 'Entry Time,Symbols,Exit Time,Direction,Entry Price,Exit Price,Quantity,P&L,Fees,MAE,MFE';
  const { call } = await withFiles({ 'run_trades.csv': [header, ...rows].join('\n') });
  const analysis = await call('analyze_backtest_orders', { path: '.' });
  expect(analysis).toMatchObject({
    closed_trades: 430,
    winning_trades: 179,
    gross_pnl: 8427.55,
    closed_trade_fees: 1527.08,
  });
});
