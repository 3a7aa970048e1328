import { readFileSync } from 'node:fs';
import { referencePath } from '@marketglass/testing/reference';
import { when } from '@marketglass/testing/strategies';
import { expect, test } from 'vitest';
import { backtester } from './server.ts';

const read = (...path) => readFileSync(referencePath('candles', ...path), 'utf8');
const strategy_config = { entry_conditions: [when('close', 'gt', 0)], fees: 0 };
const holding = (ohlcv_json, args = {}) => ({ strategy_config, ohlcv_json, fill: 'close', ...args });
const ORACLE = 'yahoo-unadjusted-orcl-1d.csv';

test('holding Oracle through 2000 loses what its adjusted close says, and not 75%', async () => {
  const { call } = await backtester();
  const expected = JSON.parse(read('exports', 'expected.json'))[ORACLE];
  const csv = read('exports', ORACLE);
  expect((await call('backtest', holding(csv))).total_return_pct).toBeCloseTo(expected.adjusted_return_pct, 3);
  expect((await call('backtest', holding(csv, { adjust: false }))).total_return_pct).toBeCloseTo(-75.4, 1);
});

test('without the adjusted close, both splits are found, and giving them mends the return', async () => {
  const { call, failure } = await backtester();
  const csv = read('exports', ORACLE).replace('Adj Close', 'Other');
  const splits = { '2000-01-19': 2, '2000-10-13': 2 };
  expect((await failure('backtest', holding(csv))).message).toContain(`splits: ${JSON.stringify(splits)}`);
  const result = await call('backtest', holding(csv, { splits }));
  expect(result.total_return_pct).toBeCloseTo(100 * ((4 * 29.06) / 118.12 - 1), 6);
});

test("a fund's return includes its dividends", async () => {
  const csv = read('as-saved', 'yfinance-history-ewg-1d.csv');
  const adjusted = csv
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => Number(row.split(',')[5]));
  const result = await (await backtester()).call('backtest', holding(csv));
  expect(result.total_return_pct).toBeCloseTo(100 * (adjusted.at(-1) / adjusted[0] - 1), 6);
});

test('two long sessions of minutes make about 200,000 bars a year', async () => {
  const result = await (await backtester()).call('backtest', holding(read('exports', 'ninjatrader-spy-1m.csv')));
  expect(result.periods_per_year).toBeCloseTo((((815 + 747) / 2) * 5 * 365) / 7, 3);
});
