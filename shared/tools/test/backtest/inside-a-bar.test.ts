import { DAY } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { when } from '@marketglass/testing/strategies';
import { expect, test } from 'vitest';
import { backtester } from './server.ts';

const START = Date.UTC(2024, 0, 1);
const ENTER = 1;
const EXIT = 2;
const FILLS = ['next_open', 'close'];
const BY_VOLUME = {
  entry_conditions: [when('volume', 'eq', ENTER)],
  exit_conditions: [when('volume', 'eq', EXIT)],
  fees: 0,
};

const timed = (bars) => bars.map((bar, at) => [START + at * DAY, ...bar]);
const csvOf = (columns, bars) => `time,${columns},volume\n${timed(bars).join('\n')}\n`;
const withOpens = (bars) => csvOf('open,high,low,close', bars);
const withoutOpens = (bars) => csvOf('high,low,close', bars);
const flat = (price, signal = 0) => [price, price, price, price, signal];
const exitsOf = (result) => records(result.trades).map((trade) => [trade.exit_reason, trade.exit_price]);

async function connectRunner() {
  const { call } = await backtester();
  const run = (ohlcv_json, config, fill) =>
    call('backtest', { ohlcv_json, fill, starting_balance: 100, strategy_config: { ...BY_VOLUME, ...config } });
  return { call, run };
}

const SPIKE = [100, 250, 100, 100, 0];

test('a short from 100 is ruined by a price of 200 inside a bar, unless it is out by then', async () => {
  const { run } = await connectRunner();
  const cases = [
    ['closes back', SPIKE, {}, ['ruin', 200]],
    ['touches the level', [100, 200, 100, 100, 0], {}, ['ruin', 200]],
    ['stays under it', [100, 199, 100, 100, 0], {}, ['open', undefined]],
    ['has an exit signal at its close', [100, 250, 100, 100, EXIT], {}, ['ruin', 200]],
    ['trades half of the cash', SPIKE, { trade_size_pct: 50 }, ['open', undefined]],
    ['meets a stop first', SPIKE, { stop_loss_pct: 50 }, ['stop_loss', 150]],
    ['meets a trailing stop first', SPIKE, { trailing_stop_pct: 50 }, ['trailing_stop', 150]],
    ['has its stop beyond ruin', SPIKE, { stop_loss_pct: 120 }, ['ruin', 200]],
    ['opens past the stop and ruin', [220, 220, 100, 100, 0], { stop_loss_pct: 50 }, ['ruin', 200]],
    ['opens past the stop alone', [160, 250, 100, 100, 0], { stop_loss_pct: 50 }, ['stop_loss', 160]],
    ['also holds the target', [100, 250, 80, 100, 0], { take_profit_pct: 10 }, ['ruin', 200]],
    ['opens on the target', [80, 250, 80, 100, 0], { take_profit_pct: 10 }, ['take_profit', 80]],
  ];
  for (const fill of FILLS) {
    for (const [name, bar, config, exit] of cases) {
      const bars = [flat(100, ENTER), flat(100), bar, flat(100)];
      const result = await run(withOpens(bars), { direction: 'short', ...config }, fill);
      expect(exitsOf(result), `${fill}: ${name}`).toEqual([exit]);
      expect(result.total_return_pct === -100, `${fill}: ${name}`).toBe(exit[0] === 'ruin');
    }
  }
});

test('only prices between the fills can ruin, and nothing is traded after ruin', async () => {
  const { run } = await connectRunner();
  const short = (bars, fill) => run(withOpens(bars), { direction: 'short' }, fill);
  expect(exitsOf(await short([[100, 250, 100, 100, ENTER], flat(100)], 'close'))).toEqual([['open', undefined]]);
  expect(exitsOf(await short([flat(100, ENTER), flat(100, EXIT), SPIKE], 'next_open'))).toEqual([['signal', 100]]);
  const ruined = await short([flat(100, ENTER), SPIKE, flat(100, EXIT), flat(100, ENTER), flat(50)], 'next_open');
  expect(records(ruined.trades)).toMatchObject([{ exit_reason: 'ruin', exit_time: '2024-01-02T00:00:00Z', pnl: -100 }]);
  expect(records(ruined.equity).map(({ equity }) => equity)).toEqual([100, 0, 0, 0, 0]);
});

test("ruin takes one symbol's part, in a sweep as in a backtest", async () => {
  const { call, run } = await connectRunner();
  const ohlcv_json = JSON.stringify({
    A: timed([flat(100, ENTER), flat(100), SPIKE, flat(100)]),
    B: timed([flat(100, ENTER), flat(100), flat(100), flat(90)]),
  });
  const result = await run(ohlcv_json, { direction: 'short' });
  expect(records(result.per_symbol).map((row) => row.ending_balance)).toEqual([0, 55]);
  const strategy_config = { ...BY_VOLUME, direction: 'short' };
  const { best } = await call('run_parameter_sweep', { ohlcv_json, strategy_config, grid: { stop_loss_pct: [0, 50] } });
  const returns = Object.fromEntries(records(best).map((row) => [row.stop_loss_pct, row.total_return_pct]));
  expect(returns).toEqual({ 0: -45, 50: -20 });
});

test('with no opens, holding a market that only falls is a loss', async () => {
  const { run } = await connectRunner();
  const falling = Array.from({ length: 11 }, (_, day) => [105 - 5 * day, 100 - 5 * day, 100 - 5 * day, ENTER]);
  const result = await run(withoutOpens(falling), { take_profit_pct: 4 });
  expect(result).toMatchObject({ closed_trades: 0, total_return_pct: expect.closeTo(100 * (50 / 95 - 1), 6) });
  expect(result.assumptions.fill_rule).toContain("at that bar's close");
  const onOpen = run(withoutOpens(falling), { entry_conditions: [when('close', 'gte', 'open')] });
  await expect(onOpen).rejects.toThrow('have no opens');
});

test('with no opens, a fill comes after its own range, and a held position meets the ranges that follow', async () => {
  const { run } = await connectRunner();
  const short = { direction: 'short' };
  // Bars are high, low, close and signal. Every entry is at 100, in a bar whose range would reach any level.
  const cases = [
    [{ stop_loss_pct: 5, take_profit_pct: 5 }, [[101, 99, 100, 0]], ['open', undefined]],
    [{ trailing_stop_pct: 5 }, [[101, 99, 100, 0]], ['open', undefined]],
    [{ ...short, stop_loss_pct: 5, take_profit_pct: 5 }, [[101, 99, 100, 0]], ['open', undefined]],
    [short, [[101, 99, 100, 0]], ['open', undefined]],
    [short, [[250, 99, 100, 0]], ['ruin', 200]],
    [{ stop_loss_pct: 5 }, [[100, 80, 85, 0]], ['stop_loss', 95]],
    [{ ...short, stop_loss_pct: 5 }, [[120, 100, 115, 0]], ['stop_loss', 105]],
    [{ take_profit_pct: 5 }, [[120, 100, 115, 0]], ['take_profit', 105]],
    [{ ...short, take_profit_pct: 5 }, [[100, 80, 85, 0]], ['take_profit', 95]],
    [{ stop_loss_pct: 5, take_profit_pct: 5 }, [[120, 90, 115, 0]], ['stop_loss', 95]],
    [{ stop_loss_pct: 5 }, [[90, 80, 85, 0]], ['stop_loss', 85]],
    [{ trailing_stop_pct: 10 }, [[120, 100, 120, 0]], ['open', undefined]],
    [
      { trailing_stop_pct: 10 },
      [
        [120, 100, 119, 0],
        [119, 100, 101, 0],
      ],
      ['trailing_stop', 108],
    ],
    [
      { trailing_stop_pct: 10 },
      [
        [120, 100, 102, 0],
        [115, 100, 112, 0],
      ],
      ['trailing_stop', 102],
    ],
    [
      { stop_loss_pct: 5 },
      [
        [100, 100, 100, EXIT],
        [103, 90, 102, 0],
      ],
      ['stop_loss', 95],
      ['signal', 100],
    ],
  ];
  for (const [config, later, exit, exitAtClose = exit] of cases) {
    const name = JSON.stringify([config, later]);
    const nextOpen = withoutOpens([[100, 100, 100, ENTER], [250, 50, 100, 0], ...later]);
    expect(exitsOf(await run(nextOpen, config, 'next_open')), name).toEqual([exit]);
    const close = withoutOpens([[250, 50, 100, ENTER], ...later]);
    expect(exitsOf(await run(close, config, 'close')), name).toEqual([exitAtClose]);
  }
});

test('exposure counts the bars with a position, and holding is measured as a strategy is', async () => {
  const { run } = await connectRunner();
  const bars = [flat(100, ENTER), flat(100), flat(120, EXIT), flat(90), flat(99)];
  for (const fill of FILLS) expect((await run(withOpens(bars), {}, fill)).exposure_pct).toBe(40);
  const stopped = [flat(100, ENTER), [100, 100, 90, 100, 0], flat(100), flat(100)];
  expect((await run(withOpens(stopped), { stop_loss_pct: 5 })).exposure_pct).toBe(25);
  const two = JSON.stringify({ A: timed(bars), B: timed(bars.map(([price]) => flat(price))) });
  expect((await run(two, {})).exposure_pct).toBe(20);
  const held = await run(withOpens(bars), { exit_conditions: [] }, 'close');
  // The returns are 0, 0, 0.2, -0.25 and 0.1: their mean is 0.01 and their sample variance 0.028.
  const sharpe = expect.closeTo((0.01 / Math.sqrt(0.028)) * Math.sqrt(365), 8);
  expect(held).toMatchObject({
    exposure_pct: 100,
    sharpe_ratio: sharpe,
    benchmark_sharpe_ratio: sharpe,
    benchmark_max_drawdown_pct: 25,
  });
});
