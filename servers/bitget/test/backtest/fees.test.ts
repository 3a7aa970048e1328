import { randomWalk, toCsv } from '@marketglass/testing/random-walk';
import { records } from '@marketglass/testing/results';
import { crossOf } from '@marketglass/testing/strategies';
import { expect, test } from 'vitest';
import { bitget, reply } from '../support.ts';

const on = (symbols, config = {}) => ({
  start: '2025-03-01',
  end: '2025-03-05',
  strategy_config: { ...crossOf('sma', 2, 5), symbols, timeframe: '1h', ...config },
});

test('a fetched market pays its own taker fee, in a sweep too, unless fees is given', async () => {
  const { call } = await bitget();
  const spot = await call('backtest', on(['BTC/USDT']));
  const given = await call('backtest', on(['BTC/USDT'], { fees: 0.001 }));
  expect(spot.assumptions).toMatchObject({ fees: 0.001, fees_basis: "the market's own taker fee" });
  expect(given).toMatchObject({ total_fees: spot.total_fees, assumptions: { fees_basis: 'given' } });
  expect((await call('backtest', on(['BTC/USDT'], { fees: 0 }))).total_fees).toBe(0);

  const perpetual = await call('backtest', on(['ETH/USDT:USDT'], { fees: 0.0006 }));
  const both = { ...on(['BTC/USDT', 'ETH/USDT:USDT']), starting_balance: 200_000 };
  const together = await call('backtest', both);
  expect(together.total_fees).toBeCloseTo(spot.total_fees + perpetual.total_fees, 4);
  expect(together.assumptions.fees).toEqual({ [spot.symbol]: 0.001, [perpetual.symbol]: 0.0006 });
  const sweep = await call('run_parameter_sweep', { ...both, grid: { 'fast.period': [2] } });
  expect(together).toMatchObject({ total_return_pct: records(sweep.best)[0].total_return_pct });
  expect(sweep.assumptions).toEqual(together.assumptions);
});

test("a venue's fee of 0 is a fee, and supplied candles pay the default", async () => {
  const { call } = await bitget({
    async venue({ path }, simulated) {
      if (!path.endsWith('/spot/public/symbols')) return undefined;
      const { data } = await (await simulated()).json();
      return reply(data.map((market) => ({ ...market, takerFeeRate: '0' })));
    },
  });
  const free = await call('backtest', on(['BTC/USDT']));
  expect(free).toMatchObject({ total_fees: 0, assumptions: { fees: 0, fees_basis: "the market's own taker fee" } });
  expect(free.total_trades).toBeGreaterThan(0);
  const supplied = await call('backtest', {
    strategy_config: crossOf('sma', 2, 5),
    ohlcv_json: toCsv(randomWalk('fees', 50)),
  });
  const [{ quantity, entry_price }] = records(supplied.trades);
  expect(quantity * entry_price * 1.0006).toBeCloseTo(100_000, 3);
  expect(supplied.assumptions).toMatchObject({ fees: 0.0006, fees_basis: expect.stringContaining('no taker fee') });
});

test('a market whose fee the venue leaves out is refused, unless fees is given', async () => {
  const { call, failure } = await bitget({
    async venue({ path }, simulated) {
      if (!path.endsWith('/spot/public/symbols')) return undefined;
      const { data } = await (await simulated()).json();
      return reply(data.map(({ takerFeeRate, ...market }) => market));
    },
  });
  expect(await failure('backtest', on(['BTC/USDT']))).toMatchObject({
    code: 'bad_reply',
    message: 'bitget sent no taker fee for "BTCUSDT". Try again, or give fees.',
  });
  expect((await call('backtest', on(['BTC/USDT'], { fees: 0.001 }))).assumptions.fees).toBe(0.001);
});
