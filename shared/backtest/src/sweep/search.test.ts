// A sweep takes short cuts that a single backtest does not. These tests hold the two to the same results.
import { toBars } from '@marketglass/core/bars';
import { HOUR } from '@marketglass/core/time';
import { randomWalk } from '@marketglass/testing/random-walk';
import { when } from '@marketglass/testing/strategies';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runBacktest } from '../report/report.ts';
import { compileStrategy } from '../strategy/compile.ts';
import { valuesAt } from './grid.ts';
import { readGrid } from './read-grid.ts';
import { Search } from './search.ts';
import { foldsOf, OBJECTIVES, scoreOf } from './sweep.ts';

const BARS = 300;
const TERMS = { ticker: 'X', prefix: '', baseCurrency: 'X', currency: 'USD', type: 'crypto', timezone: 'UTC' };
const oneOf = fc.constantFrom;
const pairOf = (arbitrary) => fc.tuple(arbitrary, arbitrary);

const studies = fc
  .record({
    seed: fc.nat(),
    markets: oneOf(1, 1, 1, 2),
    first: oneOf(0, 40),
    volatility: oneOf(0.01, 0.01, 0.15),
    hasFunding: oneOf(false, false, true),
    isOnTicks: fc.boolean(),
    fill: oneOf('close', 'next_open'),
  })
  .map(({ seed, markets, first, volatility, hasFunding, isOnTicks, fill }) => ({
    markets: Array.from({ length: markets }, (_, at) => {
      const bars = toBars(randomWalk(`${seed} ${at}`, BARS, { volatility }));
      for (const prices of isOnTicks ? [bars.open, bars.high, bars.low, bars.close] : []) {
        prices.set(prices.map((price) => Math.round(price * 1e4) / 1e4));
      }
      const times = hasFunding ? bars.time.filter((_time, bar) => bar % 8 === 0) : [];
      const funding = Array.from(times, (time) => ({ time, rate: 0.001 }));
      return { symbol: `M${at}`, bars, first, funding, terms: { ...TERMS, tickSize: 1e-4, lotSize: 0 } };
    }),
    barMs: HOUR,
    fill,
    startingBalance: 10_000,
    periodsPerYear: 8760,
    wholeShares: false,
  }));

const averages = oneOf('sma', 'ema', 'wma', 'hma', 'donchian', 'bollinger');
const operators = oneOf('cross_above', 'cross_below', 'gt', 'lte');
const conditions = fc.array(
  fc.oneof(
    fc.tuple(oneOf('fast', 'close'), operators, oneOf('slow')).map((parts) => when(...parts)),
    fc.tuple(oneOf('rsi'), operators, oneOf(40, 55)).map((parts) => when(...parts)),
  ),
  { minLength: 1, maxLength: 2 },
);

const ruleSweeps = fc
  .record({
    names: pairOf(averages),
    entry_conditions: conditions,
    exit_conditions: conditions,
    direction: oneOf('long', 'long', 'short', 'both'),
    trade_size_pct: oneOf(100, 100, 40),
    slippage: oneOf(0, 0.001),
    lastAxis: oneOf(
      { stop_loss_pct: [0, 2] },
      { trailing_stop_pct: [1, 3] },
      { take_profit_pct: [0, 2] },
      { direction: ['short', 'long', 'both'] },
      { 'entry_conditions.0.operator': ['gt', 'cross_above'] },
    ),
  })
  .map(({ names: [fast, slow], lastAxis, ...config }) => {
    const indicators = [{ name: fast, key: 'fast' }, { name: slow, key: 'slow' }, { name: 'rsi' }];
    const grid = { 'fast.period': [4, 7], 'slow.period': [12, 20], ...lastAxis };
    return { source: { kind: 'rules', config: { ...config, indicators } }, grid };
  });

/** Each declares `NAME` from `LENGTH`. Some can be shared between runs, and some only look as if they could. */
const PINE_SERIES = [
  'NAME = ta.sma(close, LENGTH)',
  'NAME = ta.ema(ta.sma(hl2, 3), LENGTH)',
  'NAME = ta.wma(ta.sma(close, fast), LENGTH)',
  '[NAME, NAME_upper, NAME_lower] = ta.bb(close, LENGTH, 2)',
  'NAME = smooth(close, LENGTH)',
  'NAME = scaledByFast(LENGTH)',
  'NAME = close > open ? ta.sma(close, LENGTH) : ta.ema(close, LENGTH)',
  'NAME = ta.rising(close, LENGTH / 4) ? high : low',
  'NAME = ta.sma(close, LENGTH)\nNAME := ta.sma(NAME * (1 + stop / 1000), 2)',
  'NAME = ta.sma(close * (1 + math.sign(strategy.position_size) / 100), LENGTH)',
  'NAME = ta.sma(last_bar_index - bar_index < 50 ? high : low, LENGTH)',
  'float NAME = close[1]\nif bar_index % fast > 0\n    NAME := ta.sma(close, LENGTH)',
  'float NAME = 0\nfor step = 1 to 2\n    NAME := ta.sma(close + step / 100, LENGTH)',
];
const PINE_TESTS = [
  'ta.crossover(a, b)',
  'ta.crossunder(a, b)',
  'ta.crossover(close, b)',
  'a > b and a[1] <= b[1]',
  'a < b and ta.crossunder(close, ta.sma(close, 3))',
  'ta.cross(a, b) and strategy.position_size == 0',
  'ta.crossover(a, b) and strategy.position_size == 0',
  'strategy.position_size != 0 and ta.crossunder(a, b)',
  'close > open and ta.crossover(a, b) or barstate.islast',
  'isLeaving',
  'not isLeaving and a[2] > b and low < b',
];
const PINE_ORDERS = [
  'strategy.entry("in", strategy.long)',
  'strategy.entry("in", strategy.short)',
  'strategy.entry("in", strategy.long, limit = close * (1 - stop / 100))',
  'strategy.entry("in", strategy.long)\n    strategy.exit("out", stop = close * (1 - stop / 100), limit = close * 1.03)',
  'strategy.entry("in", strategy.short)\n    strategy.exit("out", trail_points = 100, trail_offset = stop * 5000)',
];
const PINE_SETTINGS = [
  'pyramiding = 2',
  'process_orders_on_close = true',
  'calc_on_order_fills = true',
  'margin_short = 50',
];

const pineSweeps = fc
  .record({
    version: oneOf(5, 6),
    setting: oneOf(...PINE_SETTINGS),
    percent: oneOf(90, 100),
    commission: oneOf(0.1, 0.1, 0),
    series: fc.oneof(pairOf(oneOf(...PINE_SERIES)), pairOf(oneOf(...PINE_SERIES.slice(0, 2), PINE_SERIES[3]))),
    secondIf: oneOf('if', 'else if'),
    stops: oneOf([1], [1], [1, 2]),
    tests: pairOf(oneOf(...PINE_TESTS)),
    orders: fc.tuple(oneOf(...PINE_ORDERS), oneOf('strategy.close("in")', 'strategy.close_all()', ...PINE_ORDERS)),
  })
  .map(({ version, setting, percent, commission, series, secondIf, stops, tests, orders }) => {
    const text = `//@version=${version}
strategy("Random", default_qty_type = strategy.percent_of_equity, default_qty_value = ${percent}, commission_value = ${commission}, ${setting})
fast = input.int(4)
slow = input.int(12)
stop = input.float(1)
smooth(source, length) =>
    var float level = source
    level := level + (source - level) / length
scaledByFast(length) => ta.sma(close, length) * (1 + fast / 1000)
${series[0].replaceAll('NAME', 'a').replaceAll('LENGTH', 'fast')}
${series[1].replaceAll('NAME', 'b').replaceAll('LENGTH', 'slow')}
isLeaving = ta.crossunder(a, b * 1.001) and strategy.opentrades > 0
plotshape(ta.crossover(a, b))
if ${tests[0]}
    ${orders[0]}
${secondIf} ${tests[1]}
    ${orders[1]}`;
    const grid = { fast: [4, 8, 9], slow: [12, 20], stop: stops };
    return { source: { kind: 'pine', text, inputs: {}, overrides: {} }, grid };
  });

async function compareWithBacktests({ source, grid: given }, study, objective) {
  const strategy = await compileStrategy(source);
  const grid = readGrid(given, strategy);
  const folds = foldsOf(BARS - study.markets[0].first, { folds: 1, train_spans: 2, anchored: false });
  const sweep = { study, grid, objective, minTrades: 0, folds };
  const whole = new Search(strategy, sweep);
  const { scores } = whole.score(0, grid.combinations);
  const backwards = new Search(strategy, sweep);
  const { evaluator } = whole;
  let trades = 0;
  for (let combination = grid.combinations - 1; combination >= 0; combination--) {
    expect(backwards.score(combination, combination + 1).scores[0]).toBe(scores[combination]);
    const { figures } = runBacktest(strategy, study, valuesAt(grid, combination));
    expect(figures).toMatchObject(evaluator.measure(evaluator.prepare(combination), evaluator.portfolio.window));
    const score = scoreOf(figures, objective, 0);
    if (Number.isNaN(score)) expect(scores[combination]).toBeNaN();
    else expect(Math.abs(scores[combination] - score)).toBeLessThanOrEqual(1e-9 * Math.max(1, Math.abs(score)));
    trades += figures.total_trades;
  }
  return trades;
}

test.each([
  ['rules', ruleSweeps],
  ['Pine', pineSweeps],
])('every row of a sweep of random %s equals its backtest, in whatever order it is scored', async (_kind, sweeps) => {
  const numRuns = Number(process.env.FUZZ_RUNS ?? 20);
  let trades = 0;
  const check = async (sweep, study, objective) => {
    trades += await compareWithBacktests(sweep, study, objective);
  };
  await fc.assert(fc.asyncProperty(sweeps, studies, oneOf('sharpe_ratio', 'sortino_ratio', ...OBJECTIVES), check), {
    seed: Number(process.env.FUZZ_SEED ?? 1),
    numRuns,
    endOnFailure: true,
  });
  expect(trades).toBeGreaterThan(30 * numRuns);
});
