import { readFileSync } from 'node:fs';
import { referencePath } from '@marketglass/testing/reference';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { allRows, NO_KEYS, quantconnect, withFiles } from './support.ts';

const offline = () => quantconnect({ args: ['--allow-dir', referencePath('quantconnect')], env: NO_KEYS });

const figures = (orders, by_status, by_type, fees, [closed, wins, pnl, tradeFees], open, volume) => ({
  total_orders: orders,
  by_status,
  by_type,
  total_fees: fees,
  closed_trades: closed,
  winning_trades: wins,
  gross_pnl: pnl,
  closed_trade_fees: tradeFees,
  symbols_left_open: open,
  volume,
  complete: true,
});

// biome-ignore format: one set a line, as in SOURCES.md
const TRUTH = {
  'api-equity-291': figures(291, { filled: 286, rejected: 5 }, { market_on_open: 289, market: 2 }, 312.25, [138, 52, -12739.68, 301.12], 10, 2640629.025),
  'api-equity-79': figures(79, { filled: 79 }, { market: 79 }, 88.97, [40, 34, 20536.64, 57.97], 8, expect.closeTo(1557005.76, 2)),
  'cloud-options-449': figures(449, { filled: 449 }, { limit: 242, market: 198, option_exercise: 9 }, null, [323, 143, -9497.03, 6379.105], 8, expect.closeTo(21174675.72, 2)),
  'cloud-combo-244': figures(244, { filled: 244 }, { combo_market: 244 }, null, [122, 60, 388, 244], 0, 5776),
  'local-equity-667': figures(667, { filled: 616, canceled: 51 }, { market: 504, market_on_open: 163 }, 616, [309, 74, 8463.67, 616], 0, expect.closeTo(4044711.59, 2)),
  'local-crypto-1': figures(1, { filled: 1 }, { market: 1 }, 79.9999989008976, [0, 0, 0, 0], 1, expect.closeTo(10000, 2)),
  'local-pascal-30': figures(30, { filled: 10, open: 20 }, { market: 10, limit: 10, stop_market: 10 }, 10, [0, 0, 0, 0], 1, expect.closeTo(4488.28, 2)),
  'legacy-2017-1236': { total_orders: 1236, by_status: { filled: 181, rejected: 1055 }, by_type: { market: 1104, market_on_open: 132 }, total_fees: null },
};

test.each(Object.keys(TRUTH))('%s gives its known figures, in a small answer and with no request', async (path) => {
  const { call, requests } = await offline();
  const analysis = await call('analyze_backtest_orders', { path });
  expect(analysis).toMatchObject(TRUTH[path]);
  expect(JSON.stringify(analysis).length).toBeLessThan(8000);
  expect(JSON.stringify(await call('read_backtest_orders', { path })).length).toBeLessThanOrEqual(16_000);
  expect(requests).toEqual([]);
});

// biome-ignore format: one set a line
test.each([
  ['cloud-options-449', { total_orders: 449, total_fees: 6511.53, volume: 21174675.72, closed_trades: 323, winning_trades: 143, gross_pnl: -1230563.03, closed_trade_fees: 6379.105 }, ['gross_pnl'], '42%'],
  ['cloud-combo-244', { total_orders: 244, total_fees: 244, volume: 5776, closed_trades: 122, winning_trades: 60, gross_pnl: 388, closed_trade_fees: 244 }, [], '49%'],
  ['local-equity-667', { total_orders: 667, total_fees: 616, volume: 4044711.59, closed_trades: 309, winning_trades: 74, gross_pnl: 8463.67, closed_trade_fees: 616 }, [], '24%'],
  ['local-crypto-1', { total_orders: 1, total_fees: 80, volume: 10000, closed_trades: 0 }, [], '0%'],
  ['local-pascal-30', { filled_orders: 10, total_fees: 10, volume: 4488.28, closed_trades: 0 }, [], '0%'],
  ['legacy-2017-1236', { filled_orders: 181, total_fees: 181, closed_trades: 86, winning_trades: 30, gross_pnl: -455.2, closed_trade_fees: 154 }, ['closed_trades', 'winning_trades', 'gross_pnl'], '35%'],
])("%s shows LEAN's own figures beside ours", async (path, lean, differing, winRate) => {
  const { call } = await offline();
  const rows = records((await call('analyze_backtest_orders', { path })).lean_comparison);
  expect(Object.fromEntries(rows.map((row) => [row.figure, row.lean]))).toMatchObject(lean);
  expect(rows.filter((row) => row.matches === false).map((row) => row.figure)).toEqual(differing);
  expect((await call('read_backtest', { path })).statistics['Win Rate']).toBe(winRate);
});

test("309 trades equal LEAN's one by one", async () => {
  const { call } = await offline();
  const result = JSON.parse(readFileSync(referencePath('quantconnect/local-equity-667/1337392061.json'), 'utf8'));
  const ours = await allRows(call, 'read_backtest_trades', { path: 'local-equity-667' }, 'trades');
  expect(ours).toHaveLength(309);
  expect(ours).toMatchObject(
    result.totalPerformance.closedTrades.map((trade) => ({
      symbol: trade.symbol.value,
      direction: trade.direction ? 'short' : 'long',
      quantity: trade.quantity,
      entry_time: trade.entryTime,
      entry_price: trade.entryPrice,
      exit_time: trade.exitTime,
      exit_price: trade.exitPrice,
      pnl: trade.profitLoss,
      fees: trade.totalFees,
      mae: trade.mae,
      mfe: trade.mfe,
    })),
  );
});

test("LEAN's hundredfold assignment is flagged and not copied", async () => {
  const { call } = await offline();
  const { differing_trades, warnings } = await call('analyze_backtest_orders', { path: 'cloud-options-449' });
  expect(records(differing_trades)).toMatchObject([{ exit_order_id: '321', pnl: -12334, lean_pnl: -1233400 }]);
  expect(warnings.join()).toMatch(/100 times/);
});

test('five rejections with different amounts are one reason', async () => {
  const { rejections } = await (await offline()).call('analyze_backtest_orders', { path: 'api-equity-291' });
  expect(records(rejections)).toMatchObject([{ reason: 'Insufficient buying power to complete orders', orders: 5 }]);
});

test("the website's CSV agrees with its result file", async () => {
  const { call } = await offline();
  const csv = 'cloud-combo-244/orders.csv';
  const json = 'cloud-combo-244/result.json';
  const expected = { total_orders: 244, closed_trades: 122, winning_trades: 60, gross_pnl: 388, total_fees: null };
  expect(await call('analyze_backtest_orders', { path: csv })).toMatchObject(expected);
  expect(records((await call('compare_backtests', { backtests: [json, csv] })).backtests)[1].same_orders).toBe(true);
  expect(await call('analyze_backtest_orders', { path: 'cloud-combo-244/other-run-orders.csv' })).toMatchObject({
    by_status: { filled: 252, rejected: 1 },
    by_type: { not_stated: 126, market: 126, option_exercise: 1 },
  });
});

const EXPECTED = () => JSON.parse(readFileSync(referencePath('quantconnect/expected.json'), 'utf8')).results;

test("the account's figures equal those worked from every full result with a curve", async () => {
  const { call } = await offline();
  const results = Object.entries(EXPECTED()).filter(([, { is_summary }]) => !is_summary);
  expect(results).toHaveLength(6);
  for (const [path, { equity, lean, currency }] of results) {
    expect(await call('analyze_backtest_orders', { path }), path).toMatchObject({
      equity_change: expect.closeTo(equity.last - equity.first, 2),
      return_pct: Number.parseFloat(lean.net_profit),
      account_gross_pnl: path.startsWith('cloud-options') ? -9497.03 : lean.closed_trade_profit,
      account_currency: currency,
    });
  }
});

test('a run that lost 9.3% while its closed trades gained', async () => {
  expect(await (await offline()).call('analyze_backtest_orders', { path: 'equity-spybond-21' })).toMatchObject({
    equity_change: -934.42,
    account_gross_pnl: 16.96,
    account_fees: 21,
    open_pnl: -931.88,
    other_pnl: 1.5,
  });
});

test('forex is in yen and pays the spread, and milk futures have their multiplier', async () => {
  const { call } = await offline();
  const forex = await call('analyze_backtest_orders', { path: 'forex-gbpjpy-1500' });
  expect(forex).toMatchObject({ gross_pnl: -3656097.356, currency: 'JPY', account_gross_pnl: -35241.49 });
  expect(records(forex.slippage)).toMatchObject([
    { cost: 0, spread_cost: 2815694.169, spread_bps: 1.12, currency: 'JPY' },
  ]);
  const dairy = await call('analyze_backtest_orders', { path: 'futures-dairy-17' });
  expect(dairy).toMatchObject({ gross_pnl: -44320, volume: 41211080, complete: true });
});

test("months equal LEAN's from the result, and are not given from the same run's CSV", async () => {
  const { call } = await offline();
  const path = 'cli-ema-433/1113064533.json';
  const months = records((await call('analyze_backtest_orders', { path })).pnl_by_month);
  expect(Object.fromEntries(months.map(({ month, gross_pnl }) => [month, gross_pnl]))).toEqual(
    EXPECTED()[path].lean.closed_trade_profit_by_month,
  );
  expect(await call('analyze_backtest_orders', { path: 'cli-ema-433/made-orders.csv' })).toMatchObject({
    gross_pnl: 8427.55,
    pnl_by_month: { rows: [] },
    complete: false,
  });
});

test('five years, eleven weeks and an account in euros are told apart', async () => {
  const paths = ['cli-ema-433', 'cli-ema-crashed-27', 'legacy-2017-1236'];
  const { statistics } = await (await offline()).call('compare_backtests', { paths });
  expect(records(statistics).slice(0, 3)).toEqual([
    { statistic: 'Start', a: '2020-01-01T05:00:00Z', b: '2020-01-01T05:00:00Z', c: null },
    { statistic: 'End', a: '2024-12-31T21:00:00Z', b: '2020-03-20T04:00:00Z', c: null },
    { statistic: 'Account Currency', a: 'USD', b: 'USD', c: 'EUR' },
  ]);
});

test('a real summary is named for what it is, and its chart is read', async () => {
  const { call, failure } = await offline();
  const path = 'local-crypto-1/1422993005-summary.json';
  expect((await failure('read_backtest_orders', { path })).message).toMatch(/is a summary/);
  expect(records((await call('read_backtest_chart', { path })).series)).toEqual([
    { name: 'Equity', unit: '$', points: 5, low: 100000, high: 103842.0113, last: 103842.0113 },
  ]);
});

test('real USD results are still in USD when they give only the sign', async () => {
  const paths = Object.entries(EXPECTED()).filter(([, { is_summary, currency }]) => !is_summary && currency === 'USD');
  expect(paths).toHaveLength(6);
  for (const [path] of paths) {
    const { algorithmConfiguration, AlgorithmConfiguration, ...result } = JSON.parse(
      readFileSync(referencePath(`quantconnect/${path}`), 'utf8'),
    );
    const { call } = await withFiles({ 'run.json': result });
    expect((await call('analyze_backtest_orders', { path: 'run.json' })).account_currency, path).toBe('USD');
  }
});
