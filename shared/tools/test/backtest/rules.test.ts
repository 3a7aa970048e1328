import { HOUR } from '@marketglass/core/time';
import { toCsv } from '@marketglass/testing/random-walk';
import { records } from '@marketglass/testing/results';
import { when } from '@marketglass/testing/strategies';
import { describe, expect, test } from 'vitest';
import { backtester } from './server.ts';

const START = Date.UTC(2024, 0, 1);
const ENTER = 1;
const EXIT = 2;
const flat = (price, signal = 0) => [price, price, price, price, signal];
const close = (value) => expect.closeTo(value, 6);

/** Bars are open, high, low, close and a volume that gives the signal. */
async function run(bars, config = {}, args = {}) {
  const { call } = await backtester();
  const result = await call('backtest', {
    ohlcv_json: toCsv(bars.map((bar, at) => [START + at * HOUR, ...bar])),
    starting_balance: 100,
    ...args,
    strategy_config: {
      entry_conditions: [when('volume', 'eq', ENTER)],
      exit_conditions: [when('volume', 'eq', EXIT)],
      fees: 0,
      ...config,
    },
  });
  return { ...result, trades: records(result.trades), said: result.warnings.join(' ') };
}

describe('fills', () => {
  const bars = [flat(100, ENTER), [105, 110, 105, 110, EXIT], flat(120)];

  test('a signal is filled at the next open, unless the close is asked for', async () => {
    expect((await run(bars)).trades).toMatchObject([{ entry_price: 105, exit_price: 120, exit_reason: 'signal' }]);
    expect((await run(bars, {}, { fill: 'close' })).trades).toMatchObject([{ entry_price: 100, exit_price: 110 }]);
  });

  test('both fees count', async () => {
    const result = await run(bars, { fees: 0.001 }, { fill: 'close', starting_balance: 100.1 });
    expect(result).toMatchObject({ total_fees: 0.21, net_profit: 9.79, trades: [{ quantity: 1, pnl: 9.79 }] });
  });

  test('an open position is valued, and left out of the win rate', async () => {
    const result = await run([flat(100, ENTER), flat(100), flat(130)]);
    expect(result).toMatchObject({ total_trades: 1, closed_trades: 0, ending_balance: 130, win_rate_pct: null });
    expect(result.trades).toEqual([
      { side: 'long', entry_time: '2024-01-01T01:00:00Z', entry_price: 100, quantity: 1, pnl: 30, exit_reason: 'open' },
    ]);
  });

  test('an entry and an exit on one bar cancel, and are counted', async () => {
    const result = await run(bars, { exit_conditions: [when('volume', 'gte', ENTER)] });
    expect(result.total_trades).toBe(0);
    expect(result.said).toContain('cancelled on 1 bar.');
  });
});

describe('stops', () => {
  test.each([
    ['on the bar of entry', [[100, 101, 95, 100, 0]], { stop_loss_pct: 3 }, 97, 'stop_loss'],
    ['at an open beyond the stop', [flat(100), flat(90)], { stop_loss_pct: 3 }, 90, 'stop_loss'],
    [
      'before a target in the same bar',
      [[100, 120, 90, 100, 0]],
      { stop_loss_pct: 3, take_profit_pct: 5 },
      97,
      'stop_loss',
    ],
    ['at a target touched exactly', [[100, 110, 100, 100, 0]], { take_profit_pct: 10 }, 110, 'take_profit'],
    [
      'behind the best high',
      [
        [100, 120, 99, 119, 0],
        [119, 119, 100, 100, 0],
      ],
      { trailing_stop_pct: 10 },
      108,
      'trailing_stop',
    ],
    ['above a short', [[100, 104, 99, 100, 0]], { direction: 'short', stop_loss_pct: 3 }, 103, 'stop_loss'],
  ])('exits %s', async (_, later, config, exit_price, exit_reason) => {
    const { trades } = await run([flat(100, ENTER), ...later], config);
    expect(trades).toMatchObject([{ entry_price: 100, exit_price, exit_reason }]);
  });

  test('a short that loses everything ends the run at -100%', async () => {
    const result = await run([flat(100, ENTER), flat(100), flat(250), flat(50, ENTER), flat(40)], {
      direction: 'short',
    });
    expect(result).toMatchObject({ ending_balance: 0, total_return_pct: -100, trades: [{ exit_reason: 'ruin' }] });
    expect(result.said).toContain('Equity reached zero at 2024-01-01T02:00:00Z');
  });
});

describe('metrics', () => {
  test('drawdown starts from the balance, and Sharpe uses every bar', async () => {
    const result = await run(
      [flat(100, ENTER), [100, 100, 90, 90, 0], flat(90), flat(95)],
      {},
      { periods_per_year: 4 },
    );
    // The returns are 0, -1/10, 0 and 1/18: their mean is -1/90 and their sample variance 17/4050.
    const sharpe_ratio = close((-1 / 90 / Math.sqrt(17 / 4050)) * 2);
    expect(result).toMatchObject({ max_drawdown_pct: 10, sharpe_ratio, annualized_return_pct: -5 });
  });

  test('with winners only, the profit factor is null and says why', async () => {
    const result = await run([flat(100, ENTER), flat(100, EXIT), flat(110)]);
    expect(result.profit_factor).toBeNull();
    expect(result.said).toMatch(/profit_factor.* null: no closed trade lost/);
    expect(result.said).toContain('only 1 closed trade');
  });
});

describe('indicators', () => {
  test("RSI uses Wilder's smoothing, and gives no signal while it warms up", async () => {
    // 14 changes of +2 and -1 in turn average 1 and 1/2: RSI 66.67. One more +2 makes that 15/14 and 13/28: 3000/43.
    const closes = Array.from({ length: 30 }, (_, at) => 100 + at / 2 + (at % 2) * 1.5);
    const entry_conditions = [
      when('rsi', 'gt', 3000 / 43 - 1e-9),
      when('rsi', 'lt', 3000 / 43 + 1e-9),
      when('rsi', 'gte', 0),
    ];
    const result = await run(
      closes.map((price) => flat(price)),
      { indicators: [{ name: 'rsi' }], entry_conditions },
      { fill: 'close' },
    );
    expect(result.trades).toMatchObject([{ entry_time: '2024-01-01T15:00:00Z' }]);
    expect(records(result.entry_signal_diagnostics)[2]).toMatchObject({ hits: 16, valid_bars: 16, nan_bars: 14 });
  });

  test('a breakout from a flat series trades once', async () => {
    const config = {
      indicators: [{ name: 'donchian', params: { period: 3 } }],
      entry_conditions: [when('close', 'gt', 'donchian.upper')],
    };
    const { trades } = await run(
      [100, 100, 100, 100, 110, 110, 110].map((price) => flat(price)),
      config,
    );
    expect(trades).toMatchObject([{ entry_time: '2024-01-01T05:00:00Z', entry_price: 110 }]);
  });

  test('with no trades, it names the condition that never held', async () => {
    const result = await run([flat(100), flat(101)], {
      entry_conditions: [when('close', 'gt', 0), when('close', 'gt', 500)],
    });
    expect(result.signal_analysis).toBe('"close gt 500" never held.');
  });
});
