// Every value of expected.json, each through the tool that a user would ask.
import { readFileSync } from 'node:fs';
import { referencePath } from '@marketglass/testing/reference';
import { records } from '@marketglass/testing/results';
import { describe, expect, test } from 'vitest';
import { allRows, NO_KEYS, quantconnect } from './support.ts';

const offline = () => quantconnect({ args: ['--allow-dir', referencePath('quantconnect')], env: NO_KEYS });
const RESULTS = Object.entries(JSON.parse(readFileSync(referencePath('quantconnect/expected.json'), 'utf8')).results);

const column = (table, key, name) => Object.fromEntries(records(table).map((row) => [row[key], row[name]]));
const toCents = (amount) => Number(amount.toFixed(2));

test('no part of expected.json goes unchecked', () => {
  const keysOf = (parts) => [...new Set(parts.flatMap(Object.keys))].sort().join(' ');
  expect(RESULTS).toHaveLength(9);
  expect(keysOf(RESULTS.map(([, expected]) => expected))).toBe(
    'currency drawdowns equity holdings is_summary lean month_end_equity monthly_returns_pct monthly_returns_pct_new_york note',
  );
  expect(keysOf(RESULTS.map(([, { lean }]) => lean))).toBe(
    'best_mfe closed_trade_fees closed_trade_profit closed_trade_profit_by_month closed_trades drawdown net_profit worst_mae',
  );
});

describe.each(RESULTS)('%s', (path, expected) => {
  const { equity, lean, is_summary } = expected;

  test('has its equity, months and drawdowns', async () => {
    const { call } = await offline();
    const report = await call('read_backtest_performance', { path, top: 3, generate_chart: false });
    expect(report).toMatchObject({
      currency: expected.currency,
      equity_points: equity.points,
      period_start: equity.first_time,
      period_end: equity.last_time,
      starting_balance: equity.first,
      ending_balance: equity.last,
      total_return_pct: expect.closeTo(equity.return_pct, 4),
      lean_drawdown_pct: Number.parseFloat(lean.drawdown),
      lean_return_pct: Number.parseFloat(lean.net_profit),
      approximate: is_summary,
      complete: !is_summary,
    });
    expect(column(report.monthly_returns, 'month', 'return_pct')).toEqual(expected.monthly_returns_pct);
    expect(column(report.monthly_returns, 'month', 'end_equity')).toEqual(expected.month_end_equity);
    expect(records(report.drawdowns)).toMatchObject(expected.drawdowns);

    const local = await call('read_backtest_performance', {
      path,
      timezone: 'America/New_York',
      generate_chart: false,
    });
    expect(column(local.monthly_returns, 'month', 'return_pct')).toEqual(expected.monthly_returns_pct_new_york);
  });

  test("has LEAN's closed trades, with its hundredfold assignment shown apart", async () => {
    const { call } = await offline();
    const analysis = await call('analyze_backtest_orders', { path });
    const faults = records(analysis.differing_trades);
    expect(faults).toHaveLength(path.startsWith('cloud-options') ? 1 : 0);
    const errorIn = (month = '') =>
      faults
        .filter(({ exit_time }) => exit_time.startsWith(month))
        .reduce((sum, row) => sum + row.lean_pnl - row.pnl, 0);
    expect(analysis).toMatchObject({ closed_trades: lean.closed_trades, closed_trade_fees: lean.closed_trade_fees });
    expect(toCents(analysis.account_gross_pnl + errorIn())).toBe(lean.closed_trade_profit);
    if (is_summary) return;

    const months = records(analysis.pnl_by_month).map(({ month, gross_pnl }) => [
      month,
      toCents(gross_pnl + errorIn(month)),
    ]);
    expect(Object.fromEntries(months)).toEqual(lean.closed_trade_profit_by_month);
    const first = async (sort) =>
      records((await call('read_backtest_trades', { path, sort, limit: 1 })).trades)[0][sort];
    expect(Math.min(await first('mae'), ...faults.map((row) => row.lean_mae))).toBe(lean.worst_mae);
    expect(Math.max(await first('mfe'), ...faults.map((row) => row.lean_mfe))).toBe(lean.best_mfe);
  });
});

test.each(RESULTS.filter(([, { holdings }]) => holdings))('%s has its holdings', async (path, { holdings }) => {
  const held = await (await offline()).call('read_backtest_holdings', { path, at: holdings.time });
  expect(column(held.holdings, 'symbol', 'quantity')).toEqual(holdings.quantities);
});

test("the hundredfold assignment's excursions are put right too", async () => {
  const { call } = await offline();
  const trades = await allRows(call, 'read_backtest_trades', { path: 'cloud-options-449', symbol: 'QQQ' }, 'trades');
  expect(trades.filter(({ exit_order_id, symbol }) => exit_order_id === '321' && symbol === 'QQQ')).toMatchObject([
    { pnl: -12334, mae: -13146, mfe: 11874.935 },
  ]);
});

test('122 legs are 61 spreads with 54 wins, the best 25 and the worst -91', async () => {
  const analysis = await (await offline()).call('analyze_backtest_orders', { path: 'cloud-combo-244', top: 1 });
  expect(analysis).toMatchObject({ closed_spreads: 61, winning_spreads: 54, closed_net_pnl: 144 });
  expect(records(analysis.pnl_by_underlying)).toEqual([
    { underlying: 'SPY', trades: 61, wins: 54, gross_pnl: 388, fees: 244, net_pnl: 144 },
  ]);
  expect([records(analysis.best_trades), records(analysis.worst_trades)]).toMatchObject([
    [{ pnl: 25 }],
    [{ pnl: -91 }],
  ]);
});

test('March 2024 gained by closed trades and lost by equity', async () => {
  const args = { path: 'cli-ema-433', from: '2024-03', to: '2024-03' };
  expect(await (await offline()).call('analyze_backtest_orders', args)).toMatchObject({
    equity_change: -1809.26,
    return_pct: -1.4053,
    account_gross_pnl: 313.32,
  });
});

test("the margin calls, stale fills and NVDA's two splits are found, and no others", async () => {
  const { call } = await offline();
  const analyse = (path) => call('analyze_backtest_orders', { path });
  expect(await analyse('futures-dairy-17')).toMatchObject({ margin_calls: 2, stale_fills: 2, splits: { rows: [] } });
  const ema = await analyse('cli-ema-433');
  expect(ema).toMatchObject({ margin_calls: 0, stale_fills: 0 });
  expect(records(ema.splits)).toMatchObject([
    { symbol: 'NVDA', status: 'unadjusted', price_before: 761.19, price_after: 188.82 },
    { symbol: 'NVDA', status: 'unadjusted', price_before: 1183.71, price_after: 121.77 },
  ]);
  for (const path of [
    'api-equity-291',
    'api-equity-79',
    'cloud-options-449',
    'cli-ema-crashed-27',
    'equity-spybond-21',
  ]) {
    expect((await analyse(path)).splits.rows, path).toEqual([]);
  }
});

test('five years and eleven weeks are compared over the eleven weeks', async () => {
  const [long, short] = ['cli-ema-433/1113064533.json', 'cli-ema-crashed-27/1863255748.json'];
  const compared = await (await offline()).call('compare_backtests', { paths: [long, short] });
  const expected = Object.fromEntries(RESULTS);
  expect(compared).toMatchObject({ common_start: '2020-01-01T05:00:00Z', common_end: '2020-03-20T04:00:00Z' });
  expect(column(compared.monthly_returns, 'month', 'b')).toEqual(expected[short].monthly_returns_pct);
  expect(column(compared.monthly_returns, 'month', 'a')['2020-02']).toBe(expected[long].monthly_returns_pct['2020-02']);
  const net = records(compared.pnl_by_symbol).reduce((sum, { b }) => sum + b, 0);
  expect(toCents(net)).toBe(-2154.07 - 20);
  expect(compared.fills.matched + compared.fills.only_b).toBe(27);
});

test('a live folder is reported on, and agrees with the backtest that it was cut from', async () => {
  const { call } = await offline();
  const path = 'made-live-layout';
  expect(await call('read_backtest_performance', { path, generate_chart: false })).toMatchObject({
    ending_balance: expect.closeTo(100559.15, 2),
    approximate: true,
  });
  expect(await call('analyze_backtest_orders', { path })).toMatchObject({
    equity_change: 559.15,
    account_gross_pnl: 98.45,
    account_fees: 3,
  });
  const compared = await call('compare_backtests', { paths: ['cli-ema-crashed-27', path] });
  expect(compared.fills).toMatchObject({ identical: 2, only_a: 0, only_b: 0 });
  expect(records(compared.monthly_returns)).toMatchObject([{ month: '2020-01', difference: 0 }]);
});
