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

test('highs and lows are not made up for a rule or an indicator', async () => {
  const { call, failure } = await backtester();
  const closes = 'time,close\n2025-01-01,10\n2025-01-02,11\n2025-01-03,12\n';
  const using = (name) => ({ ...comparedWith(name), indicators: [{ name }] });
  for (const strategy_config of [comparedWith('high'), ...['atr', 'adx', 'cci', 'stoch', 'donchian'].map(using)]) {
    expect((await failure('backtest', { ohlcv_json: closes, strategy_config })).message).toContain('highs or lows');
  }
  expect(await call('backtest', { ohlcv_json: closes, strategy_config: using('sma') })).toMatchObject({ bars: 3 });
});

test("a file's own quote volume is used, and is never taken for the base volume", async () => {
  const { call } = await backtester();
  const file = (headings, cells) => `time,close,${headings}\n2025-01-01,100,${cells}\n2025-01-02,100,${cells}\n`;
  const between = (indicator, low, high) => [
    { indicator, operator: 'gt', value: low },
    { indicator, operator: 'lt', value: high },
  ];
  for (const [data, volume] of [
    [file('volume,quote_volume', '10,1100'), 10],
    [file('Volume,Quote asset volume', '10,1100'), 10],
    [file('Volume BTC,Volume USDT', '10,1100'), 10],
    [file('Volume (USDT)', '1100'), 11],
  ]) {
    const entry_conditions = [...between('quote_volume', 1099, 1101), ...between('volume', volume - 0.1, volume + 0.1)];
    const result = await call('backtest', { ohlcv_json: data, strategy_config: { entry_conditions } });
    expect([result.total_trades, result.assumptions.quote_volume]).toEqual([1, undefined]);
  }
});
