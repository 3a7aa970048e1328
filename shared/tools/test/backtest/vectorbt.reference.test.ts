import { readdirSync, readFileSync } from 'node:fs';
import { referencePath } from '@marketglass/testing/reference';
import { records } from '@marketglass/testing/results';
import { crossOf } from '@marketglass/testing/strategies';
import { expect, test } from 'vitest';
import { backtester } from './server.ts';
import { expectAsVectorBt } from './vectorbt.ts';

const cases = JSON.parse(readFileSync(referencePath('backtest/cases.json'), 'utf8'));
const withData = () => backtester({ args: ['--allow-dir', referencePath('candles')] });

test('there are 60 cases', () => expect(cases).toHaveLength(60));

test.each(cases)('$name agrees with VectorBT', async ({ candles, args, expected }) => {
  const { call } = await withData();
  expectAsVectorBt(await call('backtest', { ...args, ohlcv_file: candles }), expected);
});

test('the standard sweep finds 35 and 110', async () => {
  const { call } = await withData();
  const result = await call('run_parameter_sweep', {
    strategy_config: crossOf('sma', 20, 50),
    ohlcv_file: 'btc.csv',
    fill: 'close',
    grid: { 'fast.period': { from: 5, to: 44 }, 'slow.period': { from: 50, to: 290, step: 10 } },
  });
  expect(result.combinations).toBe(1000);
  const sharpe_ratio = expect.closeTo(1.43958485, 7);
  expect(records(result.best)[0]).toMatchObject({ 'fast.period': 35, 'slow.period': 110, sharpe_ratio });
});

test("finds a stock's 252 days a year, and a coin's one missing hour", async () => {
  const { call } = await withData();
  const stock = await call('backtest', { strategy_config: crossOf('sma', 5, 20), ohlcv_file: 'stock.csv' });
  expect([Math.round(stock.periods_per_year), stock.gaps.rows]).toEqual([252, []]);
  const coin = await call('backtest', { strategy_config: crossOf('sma', 5, 20), ohlcv_file: 'btc.csv' });
  expect(coin).toMatchObject({ periods_per_year: 8760, complete: false });
  expect(records(coin.gaps)).toMatchObject([{ start: '2023-03-24T13:00:00Z', bars: 1 }]);
});

test('every file as users save it runs, but for the one whose columns are in another order', async () => {
  const { raw } = await withData();
  const refused = [];
  for (const name of readdirSync(referencePath('candles/as-saved'))) {
    const result = await raw('backtest', { strategy_config: crossOf('sma', 2, 5), ohlcv_file: `as-saved/${name}` });
    if (result.isError) refused.push(name);
  }
  expect(refused).toEqual(['headerless-oclh-btcusdt-1h.csv']);
});
