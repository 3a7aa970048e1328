import { expect, test } from 'vitest';
import { backtester } from './server.ts';

const ohlcv_json = 'time,high,low,close\n2025-01-01,11,9,10\n2025-01-02,12,10,11\n2025-01-03,13,11,12\n';
const comparedWith = (value) => ({ entry_conditions: [{ indicator: 'close', operator: 'gt', value }] });

test.each([
  ['open', /have no opens/],
  ['volume', /have no volume/],
])('%s is refused on candles that lack it, in a rule or in any value of a grid', async (column, message) => {
  const { call, failure } = await backtester();
  const sweep = (...values) => ({
    ohlcv_json,
    strategy_config: comparedWith('low'),
    grid: { 'entry_conditions.0.value': values },
  });
  const refusal = { code: 'invalid_input', message: expect.stringMatching(message) };
  expect(await failure('backtest', { ohlcv_json, strategy_config: comparedWith(column) })).toMatchObject(refusal);
  expect(await failure('run_parameter_sweep', sweep('low', column, 'high'))).toMatchObject(refusal);
  expect(await call('run_parameter_sweep', sweep('low', 'high'))).toMatchObject({ combinations: 2 });
});
