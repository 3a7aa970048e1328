import { DAY, HOUR, isoTime, MINUTE } from '@marketglass/core/time';
import { toFeather, toParquet, toZip } from '@marketglass/testing/packed-files';
import { toCsv } from '@marketglass/testing/random-walk';
import { records } from '@marketglass/testing/results';
import { scratchFolder } from '@marketglass/testing/scratch';
import { when } from '@marketglass/testing/strategies';
import { expect, test } from 'vitest';
import { backtester } from './server.ts';

const MONDAY = Date.UTC(2024, 0, 15);
const hold = { entry_conditions: [when('close', 'gt', 0)], fees: 0 };
const on = (data, config = {}, args = {}) => ({
  strategy_config: { ...hold, ...config },
  ohlcv_json: Array.isArray(data) ? toCsv(data) : data,
  ...args,
});
const script = (body) => `//@version=6\nstrategy("s")\n${body}`;
const fills = ({ trades }) => records(trades).map((trade) => [trade.entry_price, trade.exit_price, trade.exit_reason]);
const range = (count) => [...Array(count).keys()];
const rising = (times) => times.map((time, at) => [time, 100 + at, 102 + at, 99 + at, 101 + at, 1]);
const weekday = (index) => MONDAY + (index + 2 * Math.floor(index / 5)) * DAY;

test('a backtest reads Parquet, Feather and zip files', async () => {
  const columns = { time: [MONDAY, MONDAY + HOUR].map((time) => new Date(time)), close: [100.5, 201] };
  const files = {
    'a.parquet': toParquet(columns),
    'a.feather': toFeather(columns),
    'a.zip': toZip({ 'a.json': JSON.stringify(columns) }),
  };
  const { call } = await backtester({ args: ['--allow-dir', scratchFolder(files)] });
  for (const ohlcv_file of Object.keys(files)) {
    const result = await call('backtest', { strategy_config: hold, ohlcv_file });
    expect(result).toMatchObject({ bars: 2, timeframe: '1h', benchmark_return_pct: 100 });
  }
});

test('a bhavcopy gives the shares of the symbols that are asked for', async () => {
  const row = (symbol, series, day, close) =>
    `${symbol}, ${series}, ${day}-Jan-2024, ${close}, ${close + 5}, ${close - 5}, ${close + 1}, ${close}, 10`;
  const bhavcopy = [
    'SYMBOL, SERIES, DATE1, OPEN_PRICE, HIGH_PRICE, LOW_PRICE, LAST_PRICE, CLOSE_PRICE, TTL_TRD_QNTY',
    row('AAA', 'EQ', 15, 101),
    row('AAA', 'P1', 15, 11),
    ...range(600).map((at) => row(`S${at}`, 'EQ', 15, 50)),
    row('BAD', 'EQ', 15, 0),
    row('AAA', 'BE', 16, 102),
  ].join('\n');
  const { call, failure } = await backtester();
  const shares = await call('backtest', on(bhavcopy, { symbols: ['AAA'] }, { fill: 'close' }));
  expect([shares.timeframe, ...fills(shares)]).toEqual(['1d', [101, undefined, 'open']]);
  expect(shares.benchmark_return_pct).toBeCloseTo(100 / 101, 6);
  expect(shares.warnings).toContain('Series other than the ordinary shares were left out: "AAA-P1".');
  const other = await call('backtest', on(bhavcopy, { symbols: ['AAA-P1'] }, { fill: 'close' }));
  expect(fills(other)).toEqual([[11, undefined, 'open']]);
  expect((await failure('backtest', on(bhavcopy, { symbols: ['AAB'] }))).message).toContain('Did you mean "AAA"?');
  expect((await failure('backtest', on(bhavcopy))).message).toContain('Name the symbols');
  const pine = script('plot(request.security("S7", timeframe.period, close), "other")');
  expect((await call('backtest', { pine, symbol: 'AAA', ohlcv_json: bhavcopy })).plots).toEqual({ other: 50 });
});

test('a buy pays the ask and a sell gets the bid', async () => {
  const quotes = [100, 100, 104, 108].map((bid, at) => [
    MONDAY + at * HOUR,
    ...[0, 1, -1, 0, 2, 3, 1, 2].map((more) => bid + more),
  ]);
  const data = ['time,BidOpen,BidHigh,BidLow,BidClose,AskOpen,AskHigh,AskLow,AskClose', ...quotes].join('\n');
  const { call } = await backtester();
  const run = (config, args?) => call('backtest', on(data, config, args));
  const signals = { entry_conditions: [when('close', 'lt', 101)], exit_conditions: [when('close', 'gt', 103)] };
  expect(fills(await run(signals))).toEqual([[102, 108, 'signal']]);
  expect(fills(await run(signals, { fill: 'close' }))).toEqual([[102, 104, 'signal']]);
  expect(fills(await run({ ...signals, direction: 'short' }))).toEqual([[100, 110, 'signal']]);
  // The bid's high is 101 on that bar, and the ask's is 103.
  expect(fills(await run({ ...signals, direction: 'short', stop_loss_pct: 2.5 }))[0]).toEqual([
    100,
    102.5,
    'stop_loss',
  ]);
  const held = await run({});
  expect(held.total_return_pct).toBeCloseTo(100 * (108 / 102 - 1), 6);
  expect(held.assumptions.bid_and_ask).toContain('A buy pays the ask');
  expect(fills(await run({ timeframe: '2h' }))).toEqual([[106, undefined, 'open']]);
  const sweep = await call('run_parameter_sweep', on(data, {}, { grid: { trade_size_pct: [100] } }));
  expect(records(sweep.best)[0].total_return_pct).toBeCloseTo(held.total_return_pct, 5);

  const scripted = async (body) => fills(await call('backtest', { pine: script(body), ohlcv_json: data }));
  const roundTrip = (side) =>
    `if bar_index == 0\n    strategy.entry("A", strategy.${side})\nif bar_index == 2\n    strategy.close("A")`;
  expect(await scripted(roundTrip('long'))).toEqual([[102, 108, 'signal']]);
  expect(await scripted(roundTrip('short'))).toEqual([[100, 110, 'signal']]);
  // The bid falls to the limit, and the ask is then 2 above it.
  expect(await scripted('strategy.entry("A", strategy.long, limit = 99)')).toEqual([[101, undefined, 'open']]);
});

test('supplied candles are joined into a longer timeframe', async () => {
  const { call, failure } = await backtester();
  const hours = rising(range(22).map((hour) => MONDAY + (hour + 1) * HOUR));
  const fourHours = [3, 7, 11, 15].map((at) => [hours[at][0], 100 + at, 105 + at, 99 + at, 104 + at, 4]);
  const config = {
    symbols: ['BTC/USDT'],
    timeframe: '4h',
    entry_conditions: [when('volume', 'gt', 3)],
    take_profit_pct: 4,
  };
  const { run_id, warnings, assumptions, ...joined } = await call('backtest', on(hours, config));
  expect(await call('backtest', on(fourHours, config))).toMatchObject(joined);
  expect([joined.bars, joined.closed_trades]).toEqual([4, 3]);
  expect(warnings.filter((warning) => warning.includes('only part of the 4h bar'))).toHaveLength(2);
  expect(assumptions.resampling).toBe("The 4h bars are built from the data's 1h bars.");

  const holed = await call('backtest', on(hours.toSpliced(9, 1), config));
  expect([holed.bars, holed.complete]).toEqual([3, false]);
  expect(records(holed.gaps)).toMatchObject([{ start: '2024-01-15T08:00:00Z', end: '2024-01-15T12:00:00Z', bars: 1 }]);
  expect((await call('backtest', on(hours, config, { end: '2024-01-15T09:00:00Z' }))).bars).toBe(2);
  expect((await failure('backtest', on(hours, { timeframe: '1d' }))).message).toContain('make no whole 1d bar');
  expect((await failure('backtest', on(hours, { timeframe: '30m' }))).message).toContain('give a multiple of 1h');

  const pine = script('plot(high, "high")\nplot(low, "low")\nplot(volume, "volume")');
  const scripted = await call('backtest', { pine, timeframe: '4h', ohlcv_json: toCsv(hours) });
  expect(scripted.plots).toEqual({ high: 120, low: 114, volume: 4 });
});

test('the longer bars of a market that closes follow its sessions', async () => {
  const { call } = await backtester();
  const span = async (candles, timeframe, args?) => {
    const result = await call('backtest', on(candles, { timeframe }, args));
    return [result.bars, result.period_start, result.complete];
  };
  const sessions = (open, count, barMs) =>
    rising(range(10).flatMap((day) => range(count).map((bar) => weekday(day) + open + bar * barMs)));
  const india = sessions(225 * MINUTE, 25, 15 * MINUTE);
  expect(await span(india, '1h')).toEqual([70, '2024-01-15T03:45:00Z', true]);
  expect(await span(india, '1d')).toEqual([10, isoTime(MONDAY), true]);
  expect(await span(india.slice(1, -1), '1d')).toEqual([8, isoTime(MONDAY + DAY), true]);
  expect(await span(sessions(-HOUR, 6, HOUR), '1d')).toEqual([10, '2024-01-14T22:00:00Z', true]);
  const quiet = sessions(14 * HOUR + 2 * MINUTE, 58, MINUTE).toSpliced(70, 1);
  expect(await span(quiet, '1h')).toEqual([10, '2024-01-15T14:00:00Z', false]);

  for (const stamp of [0, 5 * HOUR, -330 * MINUTE]) {
    const days = rising(range(40).map((day) => weekday(day) + stamp));
    expect(await span(days, '1w')).toEqual([8, isoTime(MONDAY), true]);
    expect(await span(days.slice(2, -1), '1w')).toEqual([6, isoTime(MONDAY + 7 * DAY), true]);
    expect(await span(days, '1M')).toEqual([1, '2024-02-01T00:00:00Z', true]);
  }
});

test('a split inside a longer bar is taken out of its days first', async () => {
  const { call, failure } = await backtester();
  const days = range(20).map((day) => [weekday(day), ...Array(4).fill(day < 12 ? 400 : 100), day < 12 ? 1 : 4]);
  expect((await failure('backtest', on(days, { timeframe: '1w' }))).message).toContain('4-for-1');
  const result = await call(
    'backtest',
    on(days, { timeframe: '1w', stop_loss_pct: 5 }, { splits: { '2024-01-31': 4 } }),
  );
  expect([result.bars, ...fills(result)]).toEqual([4, [100, undefined, 'open']]);
});

test("NinjaTrader's end-stamped minutes make the longer bars that they lie in, and a script sees their opens", async () => {
  // The bar stamped 09:01 opened at 09:00, and closes at 101.
  const row = (minute) => `20240115 09${String(minute).padStart(2, '0')}00;${99 + minute};200;50;${100 + minute};1`;
  const ninja = range(15)
    .map((bar) => row(bar + 1))
    .join('\n');
  const { call } = await backtester();
  const resampled = await call('backtest', on(ninja, { timeframe: '5m' }));
  expect(resampled).toMatchObject({ bars: 3, period_start: '2024-01-15T09:00:00Z' });
  expect(records(resampled.trades)).toMatchObject([{ entry_time: '2024-01-15T09:05:00Z', entry_price: 105 }]);
  expect(resampled.benchmark_return_pct).toBeCloseTo(100 * (115 / 105 - 1), 8);

  const pine = script('if minute == 2\n    strategy.entry("In", strategy.long)');
  const scripted = await call('backtest', { pine, ohlcv_json: ninja });
  expect(records(scripted.trades)).toMatchObject([{ entry_time: '2024-01-15T09:03:00Z', entry_price: 103 }]);
  expect((await call('backtest', on(ninja))).period_start).toBe('2024-01-15T09:01:00Z');
});
