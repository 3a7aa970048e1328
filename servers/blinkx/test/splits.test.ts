import { expect, test } from 'vitest';
import { blinkx, reply } from './support.ts';

const hold = { symbols: ['RELIANCE'], entry_conditions: [{ indicator: 'close', operator: '>', value: 0 }], fees: 0 };
const splits = { '2025-03-12': 4 };
const priceAt = (time) => (time < '2025-03-12' ? 400 : 100);

/** The simulated venue's bars, at 400 until a split on a Wednesday and at 100 from then on. */
async function venue(_, simulated) {
  const response = await simulated();
  const candles = (
    await response
      .clone()
      .json()
      .catch(() => ({}))
  ).data?.candles;
  return candles ? reply({ candles: candles.map(([time]) => [time, ...Array(4).fill(priceAt(time)), 1]) }) : response;
}

const march = (timeframe, args = {}) => ({
  strategy_config: { ...hold, timeframe },
  start: '2025-03-03',
  end: '2025-03-24',
  ...args,
});

test.each(['1d', '15m'])('a split in fetched %s bars is refused until it is given', async (timeframe) => {
  const { call, failure } = await blinkx({ venue });
  expect((await failure('backtest', march(timeframe))).message).toContain('4-for-1 in "RELIANCE" on 2025-03-12');
  expect((await call('backtest', march(timeframe, { splits }))).total_return_pct).toBe(0);
});

test('a split inside a weekly bar is found in its days', async () => {
  const { call, failure } = await blinkx({ venue });
  expect((await failure('backtest', march('1w'))).message).toContain('on 2025-03-12');
  expect((await failure('backtest', march('1w', { splits }))).message).toContain('needs daily bars');
  expect((await call('backtest', march('1w', { adjust: false }))).benchmark_return_pct).toBe(-75);
});

test.each(['2025-03-03 12:00', '2025-03-05', '2025-03-08'])(
  'a short fetch to %s has a true year of bars',
  async (end) => {
    const result = await (await blinkx()).call('backtest', march('15m', { end }));
    expect(result.periods_per_year).toBeCloseTo((25 * 5 * 365) / 7, 3);
  },
);

test('another exchange is refused', async () => {
  const { failure } = await blinkx();
  expect((await failure('backtest', march('1d', { exchange: 'binance' }))).message).toContain('Use blinkx');
});

test.each([
  { replay_json: ['2025-03-11', '2025-03-12'].map((time) => ({ time, open: priceAt(time), close: priceAt(time) })) },
  { replay_start: '2025-03-11', replay_end: '2025-03-13', replay_timeframe: '1d' },
])('a replay treats a split alike: %j', async (prices) => {
  const { failure, run } = await blinkx({ venue });
  const code = 'print(float(LTP_STORE["2885_NSE"]))';
  expect((await failure('run_strategy', { code, ...prices })).message).toContain('4-for-1 in "2885_NSE" on 2025-03-12');
  const script = async ({ store, log, toTheEnd, broker }) => {
    log(store['2885_NSE']);
    await toTheEnd().catch(() => {});
    const dates = { from_date: '2025-03-11', to_date: '2025-03-12' };
    const candles = await broker('historical_data', { instrument_token: 2885, interval: 'day', ...dates });
    log(candles.map((candle) => candle[4]));
  };
  expect((await run(script, { code, ...prices, splits })).lines).toEqual(['100', '100,100']);
});
