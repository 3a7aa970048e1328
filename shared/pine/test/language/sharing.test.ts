import { toBars } from '@marketglass/core/bars';
import { randomWalk } from '@marketglass/testing/random-walk';
import { afterEach, expect, test, vi } from 'vitest';
import { compilePine } from '../../src/compile.ts';
import { Budget } from '../../src/runtime/budget.ts';

const BARS = 400;
const names = { ticker: 'X', prefix: '', baseCurrency: 'X', currency: 'USD', type: 'crypto', timezone: 'UTC' };
const chart = {
  bars: toBars(randomWalk('sharing', BARS)),
  timeframe: '60',
  symbol: { ...names, tickSize: 0.01, lotSize: 0 },
};
const optionsOf = (fast, slow) => ({ chart, inputs: { fast, slow }, from: 0, to: BARS });

const scriptOf = (lines) =>
  compilePine(`//@version=6
strategy("Test", margin_short = 100, default_qty_type = strategy.percent_of_equity, default_qty_value = 99)
fast = input.int(5)
slow = input.int(20)
a = ta.sma(close, fast)
b = ta.ema(close, slow)
${lines}
if ta.crossunder(a, b)
    strategy.entry("S", strategy.short)
if ta.crossover(a, b)
    strategy.entry("L", strategy.long)
plot(barstate.islast ? strategy.max_drawdown_percent : na)
plot(barstate.islast ? strategy.max_runup_percent : na)`);

afterEach(() => vi.restoreAllMocks());

test.each([
  ['', true],
  ['if a[2] > b * 1.03 and strategy.position_size > 0\n    strategy.close("L")', true],
  ['var trades = 0\nif ta.crossover(close, b)\n    trades += 1\nplot(trades)', true],
  ['var count = 0\ncount += 1\nplot(count)', false],
  ['strategy.exit("X", "L", stop = a * 0.98)', false],
  ['if strategy.position_size > 0 and ta.crossunder(close, a)\n    strategy.close("L")', false],
  ['if strategy.position_size[1] > 0 and close < b\n    strategy.close("L")', false],
])('shared runs of %j equal plain ones, and skip bars: %s', (lines, skipsBars) => {
  const script = scriptOf(lines);
  const kept = new Map();
  const allocate = vi.fn((length) => new Float64Array(length).fill(7));
  const run = script.sharing(['fast', 'slow'], { get: (key) => kept.get(key), set: kept.set.bind(kept), allocate });
  run(optionsOf(5, 30));
  run(optionsOf(8, 20));
  allocate.mockClear();
  const startBar = vi.spyOn(Budget.prototype, 'startBar');
  const shared = run(optionsOf(5, 20));
  expect(allocate).not.toHaveBeenCalled();
  expect(startBar.mock.calls.length < BARS / 2).toBe(skipsBars);
  expect(shared).toEqual(script.run(optionsOf(5, 20)));
  expect(shared.broker.trades.length).toBeGreaterThan(10);
});

test('a broker that passes quiet bars in stretches ends as one that is asked about every bar', () => {
  const orders = `if ta.crossover(a, b)
    strategy.exit("X", "L", stop = close * 0.98, limit = close * 1.04)
    strategy.order("Dip", strategy.long, 1, limit = close * 0.97)`;
  const lazy = scriptOf(orders).run(optionsOf(5, 20));
  expect(lazy).toEqual(scriptOf(`${orders}\nequity = strategy.equity`).run(optionsOf(5, 20)));
  const reasons = lazy.broker.trades.map(({ reason }) => reason);
  expect(reasons).toEqual(expect.arrayContaining(['signal', 'stop_loss', 'take_profit', 'margin_call']));
});
