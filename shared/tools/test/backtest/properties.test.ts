import { TEMPLATES } from '@marketglass/backtest/rules/templates';
import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { records } from '@marketglass/testing/results';
import { crossOf } from '@marketglass/testing/strategies';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backtester } from './server.ts';

const SEEDED = { seed: 3, numRuns: 60 };
const RULES = [
  ...TEMPLATES.map(({ config }) => config),
  crossOf('hma', 4, 12),
  { ...crossOf('wma', 3, 9), direction: 'both' },
  { ...crossOf('dema', 5, 9), direction: 'short' },
];

const scenario = fc
  .record({
    seed: fc.nat(),
    rules: fc.constantFrom(...RULES),
    stops: fc.constantFrom(
      {},
      { stop_loss_pct: 1.5 },
      { trailing_stop_pct: 2 },
      { stop_loss_pct: 2, take_profit_pct: 1 },
    ),
    costs: fc.record({
      fees: fc.constantFrom(0, 0.002),
      slippage: fc.constantFrom(0, 0.001),
      trade_size_pct: fc.constantFrom(35, 100),
    }),
    fill: fc.constantFrom('next_open', 'close'),
  })
  .map(({ seed, rules, stops, costs, fill }) => ({
    candles: randomWalk(String(seed), 700),
    fill,
    strategy_config: { ...rules, stop_loss_pct: 0, trailing_stop_pct: 0, ...stops, ...costs },
  }));

async function holds(check) {
  const { call } = await backtester();
  let trades = 0;
  const run = async ({ candles, ...args }) => {
    const result = await call('backtest', { ...args, ohlcv_json: toCsv(candles) });
    trades += result.total_trades;
    return {
      ...result,
      all: records((await call('get_backtest_trades', { run_id: result.run_id, limit: 5000 })).trades),
    };
  };
  await fc.assert(
    fc.asyncProperty(scenario, (given) => check(given, run, call)),
    SEEDED,
  );
  expect(trades).toBeGreaterThan(1000);
}

test('changing later bars never changes an earlier trade', () =>
  holds(async (given, run) => {
    const candles = [...given.candles.slice(0, 400), ...randomWalk('later', 700).slice(400)];
    const earlier = ({ all }) => all.filter(({ exit_time }) => Date.parse(exit_time) < candles[400][0]);
    expect(earlier(await run({ ...given, candles }))).toEqual(earlier(await run(given)));
  }));

test("the trades' profits add up to the change in equity", () =>
  holds(async (given, run) => {
    const { all, ending_balance } = await run(given);
    expect(all.reduce((sum, { pnl }) => sum + pnl, 100_000)).toBeCloseTo(ending_balance, 3);
  }));

test.each([1e-8, 1e6])('scaling all prices by %d leaves the returns unchanged', (scale) =>
  holds(async (given, run) => {
    const candles = given.candles.map((bar) => bar.map((value, column) => (column % 5 ? value * scale : value)));
    const plain = await run(given);
    const scaled = await run({ ...given, candles });
    expect(scaled.total_trades).toBe(plain.total_trades);
    expect(scaled.total_return_pct).toBeCloseTo(plain.total_return_pct, 7);
  }),
);

test('each row of a sweep equals the single backtest', () =>
  holds(async (given, run, call) => {
    const { candles, strategy_config, fill } = given;
    const [first, ...others] = strategy_config.indicators;
    const param = first.name === 'macd' ? 'fast_period' : 'period';
    const path = `${first.key ?? first.name}.${param}`;
    const grid = { [path]: [6, 11], take_profit_pct: [0, 3] };
    const rows = records(
      (await call('run_parameter_sweep', { strategy_config, fill, grid, ohlcv_json: toCsv(candles) })).best,
    );
    expect(rows).toHaveLength(4);
    for (const { [path]: period, take_profit_pct, ...metrics } of rows) {
      const indicators = [{ ...first, params: { [param]: period } }, ...others];
      expect(
        await run({ ...given, strategy_config: { ...strategy_config, indicators, take_profit_pct } }),
      ).toMatchObject(metrics);
    }
  }));
