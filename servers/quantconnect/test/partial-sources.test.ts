// Files that hold only a part of a run: its events, its closed trades, or its log.
import { records } from '@marketglass/testing/results';
import { leanFilesOf, simulateRun } from '@marketglass/venue-quantconnect/simulator';
import { expect, test } from 'vitest';
import { order, SPY, withFiles } from './support.ts';

const run = simulateRun({ id: '17', orders: 60, takeProfitPercent: 2 });
const FILES = leanFilesOf(run);
const EVENTS = JSON.parse(FILES['17-order-events.json']);

test('an events file alone gives the fills, fees, trades and rejections of the whole run', async () => {
  const { call } = await withFiles({
    'whole/17.json': FILES['17.json'],
    'whole/17-order-events.json': EVENTS,
    'alone/17-order-events.json': EVENTS,
    'days/17-2022-01-03-order-events.json': EVENTS.slice(0, 31),
    'days/17-2022-01-04-order-events.json': EVENTS.slice(31),
    'renamed.json': [...EVENTS, ...EVENTS.slice(0, 9)],
  });
  const figuresAt = async (path) => {
    const { by_status, total_fees, gross_pnl, closed_trades, complete } = await call('analyze_backtest_orders', {
      path,
    });
    const orders = records((await call('read_backtest_orders', { path })).orders);
    const rows = orders.map(({ id, status, side, filled, average_price, fee, message }) =>
      [id, status, side, filled, average_price, fee, message].join(),
    );
    return { by_status, total_fees, gross_pnl, closed_trades, complete, rows };
  };
  const whole = await figuresAt('whole');
  expect(whole).toMatchObject({ total_fees: run.totals.fees, gross_pnl: run.totals.pnl, complete: true });
  expect(Object.keys(whole.by_status).sort()).toEqual(['canceled', 'filled', 'rejected']);
  for (const path of ['alone', 'days', 'days/17-2022-01-04-order-events.json', 'renamed.json']) {
    expect(await figuresAt(path), path).toEqual(whole);
  }
});

test('events alone show an assignment, and a gap in their ids', async () => {
  const put = { value: 'SPY   240119P00100000', id: `SPY 32DXB05B77PLY|${SPY.id}`, securityType: 2 };
  const named = (security, { events }) => events.map((event) => ({ ...event, symbolValue: security.value }));
  const events = [
    ...named(put, order(1, put, [[-1, 2]])),
    ...named(put, order(2, put, [[1, 0]])),
    ...named(SPY, order(2, SPY, [[100, 100]])),
    ...named(SPY, order(4, SPY, [[-100, 97]])),
  ];
  const { call } = await withFiles({ 'events.json': events });
  const analysis = await call('analyze_backtest_orders', { path: 'events.json' });
  expect(analysis).toMatchObject({ gross_pnl: 200 - 300, by_type: { option_exercise: 1 }, complete: false });
  expect(analysis.warnings.join()).toMatch(/only 3 of 4 orders/);
});

const TRADES_CSV = [
  'Entry Time,Symbols,Exit Time,Direction,Entry Price,Exit Price,Quantity,P&L,Fees,MAE,MFE,Drawdown,IsWin,Order Ids',
  '2024-01-02T15:00:00Z,"SPY",2024-01-03T15:00:00Z,Buy,100,101.5,10,15,2,-3.5,20,5,1,"\t1,2"',
].join('\n');

test('each tool says what a file lacks for it', async () => {
  const { failure } = await withFiles({
    'events.json': EVENTS,
    'trades.csv': TRADES_CSV,
    'summary.json': FILES['17-summary.json'],
    'run-log.txt': '2024-01-02 09:30:00 Launched',
  });
  const lacks = [
    ['read_backtest', 'events.json', /order-events file, which holds fills and fees but no statistics/],
    ['read_backtest_chart', 'trades.csv', /trades CSV, which holds closed trades but no charts/],
    ['read_backtest_orders', 'trades.csv', /but no orders.*read_backtest_trades/],
    ['read_backtest_orders', 'summary.json', /summary, which holds statistics but no orders/],
    ['read_live_orders', 'trades.csv', /but no orders/],
    ['read_live_portfolio', 'events.json', /but no holdings/],
    ['list_backtests', 'trades.csv', /but no statistics/],
    ['analyze_backtest_orders', 'run-log.txt', /is a log.*read_backtest_logs/],
    ['read_backtest_logs', 'events.json', /no log file beside/],
  ];
  for (const [tool, path, message] of lacks) expect((await failure(tool, { path })).message).toMatch(message);
});

test('a long log is searched, counted and paged by its own line numbers, with a private key hidden', async () => {
  const lines = Array.from({ length: 9000 }, (_, at) => `2024-01-02 09:30:00 ${at % 3 ? 'held' : 'Bought'} ${at + 1}`);
  const key = ['-----BEGIN PRIVATE KEY-----', ...Array(250).fill('Ab3d'.repeat(15)), '-----END PRIVATE KEY-----'];
  // The key lies across the end of the log's first stretch.
  lines.splice(2000, key.length, ...key);
  const { call } = await withFiles({ 'failed/17-log.txt': lines.join('\r\n'), 'failed/log.txt': 'TRACE' });
  const read = (args) => call('read_backtest_logs', { path: 'failed', ...args });
  const bought = lines.flatMap((text, at) => (text.includes('Bought') ? [[at + 1, text]] : []));
  const first = await read({ query: 'BOUGHT', limit: 400 });
  const second = await read({ query: 'BOUGHT', limit: 400, cursor: first.next_cursor });
  expect([first.total, ...first.logs.rows, ...second.logs.rows]).toEqual([bought.length, ...bought.slice(0, 800)]);
  expect((await read({ query: 'bought', tail: true, limit: 2 })).logs.rows).toEqual(bought.slice(-2));
  expect((await read({ query: 'bought', start: 4, limit: 1 })).logs.rows).toEqual([bought[2]]);
  expect(await read({ tail: true, limit: 1 })).toMatchObject({ total: 9000, logs: { rows: [[9000, lines[8999]]] } });
  expect((await read({ query: 'Ab3d' })).total).toBe(0);
});
