import { records } from '@marketglass/testing/results';
import { leanFilesOf, simulateRun } from '@marketglass/venue-quantconnect/simulator';
import { BACKTEST_EXAMPLE, DEMO_VARIANT } from '@marketglass/venue-quantconnect/simulator/ids';
import { expect, test } from 'vitest';
import { order, quantconnect, SPY, sent, withFiles } from './support.ts';

const FILES = leanFilesOf(simulateRun({ id: '17', orders: 40, takeProfitPercent: 2 }));

test('include_statistics is obeyed for a folder', async () => {
  const { call } = await withFiles(FILES);
  const columns = async (args) => (await call('list_backtests', { path: '.', ...args })).backtests.columns;
  expect(await columns({})).toContain('net_profit_pct');
  expect(await columns({ include_statistics: false })).toEqual(['path', 'name', 'status', 'created_at', 'parameters']);
});

test.each([
  ['compare_backtests', { backtest_ids: ['a', 'b'], paths: ['c', 'd'], project_id: 1 }, /backtest_ids and paths/],
  ['compare_backtests', { paths: ['a.json', 'b.json'], project_id: 1 }, /project_id applies to none/],
  ['read_backtest_chart', { ...BACKTEST_EXAMPLE, start: 1650000000, from: '2022' }, /start and from/],
  ['read_backtest_orders', { ...BACKTEST_EXAMPLE, start: 1, start_line: 2 }, /start and start_line/],
])('%s refuses %j, of which it could obey only a part', async (tool, args, cause) => {
  const { failure, requests } = await quantconnect();
  expect(await failure(tool, args)).toMatchObject({ code: 'invalid_input', message: expect.stringMatching(cause) });
  expect(requests).toEqual([]);
});

test("compare_backtests' project_id applies to backtests given as objects", async () => {
  const { call, requests } = await quantconnect();
  const backtests = [{ backtest_id: BACKTEST_EXAMPLE.backtest_id }, { backtestId: DEMO_VARIANT }];
  await call('compare_backtests', { project_id: BACKTEST_EXAMPLE.project_id, backtests });
  expect(sent(requests, 'backtests/read')).toEqual([
    { projectId: BACKTEST_EXAMPLE.project_id, backtestId: BACKTEST_EXAMPLE.backtest_id },
    { projectId: BACKTEST_EXAMPLE.project_id, backtestId: DEMO_VARIANT },
  ]);
});

test.each([
  [SPY, { SPY: 10 }, /"SPY", a share/],
  [SPY, { SPYY: 10 }, /"SPYY", which is not the root or ticker/],
  [{ value: 'BTCUSD', id: 'BTCUSD 18R', securityType: 11 }, { BTCUSD: 100 }, /coin-margined/],
])('a multiplier that cannot be applied is refused (%#)', async (security, multipliers, cause) => {
  const { failure } = await withFiles({ 'run.json': [order(1, security, [[1, 100]])] });
  for (const tool of ['analyze_backtest_orders', 'read_backtest_trades']) {
    expect((await failure(tool, { path: 'run.json', multipliers })).message).toMatch(cause);
  }
});

test('top sets the number of best and worst trades', async () => {
  const { call } = await withFiles(FILES);
  const count = async (top) => (await call('analyze_backtest_orders', { path: '.', top })).best_trades.rows.length;
  expect([await count(undefined), await count(1), await count(5)]).toEqual([3, 1, 5]);
});

test.each([
  [{ end: 3, limit: 10 }, 3],
  [{ end: 10, limit: 2 }, 2],
])('a page obeys both of %j', async (args, rows) => {
  const { call } = await withFiles(FILES);
  expect((await call('read_backtest_orders', { path: '.', ...args })).orders.rows).toHaveLength(rows);
});

test("a chart's start and end are obeyed when they are dates, and 0 is no bound", async () => {
  const { call } = await withFiles(FILES);
  const months = async (args) => {
    const { points } = await call('read_backtest_chart', { path: '.', ...args });
    return [...new Set(records(points).map(({ time }) => time.slice(0, 7)))];
  };
  expect(await months({ start: 20220201, end: 20220228 })).toEqual(['2022-02']);
  expect(await months({ start: 0, end: 0 })).toEqual(await months({}));
});

test("a summary file's thinned chart is not passed off as the run's", async () => {
  const { call } = await withFiles(FILES);
  expect((await call('read_backtest_chart', { path: '17-summary.json' })).complete).toBe(false);
  expect((await call('read_backtest_chart', { path: '17.json' })).complete).toBe(true);
});
