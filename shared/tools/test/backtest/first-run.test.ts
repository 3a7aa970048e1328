import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { crossOf } from '@marketglass/testing/strategies';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MAIN_THREAD } from '../../src/backtest/threads/first-run.ts';
import { backtester } from './server.ts';

const ohlcv_json = toCsv(randomWalk('first', 300));

function watchMainThread() {
  const run = vi.spyOn(MAIN_THREAD, 'run');
  onTestFinished(() => run.mockRestore());
  return () => run.mock.calls.map(([name]) => name);
}

test("only a server's first backtest runs on the main thread, and a thread gives the same result", async () => {
  const routines = watchMainThread();
  const { call } = await backtester();
  const args = { strategy_config: crossOf('sma', 5, 20), ohlcv_json };
  const first = await call('backtest', args);
  expect(await call('backtest', args)).toEqual(first);
  expect(routines()).toEqual(['readSupplied', 'runBacktest']);
});

test('one whose indicators may be slow goes to a thread', async () => {
  const routines = watchMainThread();
  const { call } = await backtester();
  await call('backtest', { strategy_config: crossOf('cci', 5, 5000), ohlcv_json });
  expect(routines()).toEqual([]);
});

test.each([
  ['30d', ['runBacktest']],
  ['6y', []],
])('one on %s of fetched hourly candles runs there only if they are few', async (period, expected) => {
  const routines = watchMainThread();
  const { call } = await backtester();
  const strategy_config = { ...crossOf('sma', 5, 20), symbols: ['BTC/USDT'], timeframe: '1h' };
  expect((await call('backtest', { strategy_config, period })).total_trades).toBeGreaterThan(0);
  expect(routines()).toEqual(expected);
});
