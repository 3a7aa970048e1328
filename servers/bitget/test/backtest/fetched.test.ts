import { DAY, HOUR, isoTime, MINUTE } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { crossOf, when } from '@marketglass/testing/strategies';
import { describe, expect, test } from 'vitest';
import { bitget, refuse, reply } from '../support.ts';

const strategy_config = crossOf('sma', 2, 5);
const MARCH = { start: '2025-03-01', end: '2025-03-11' };
const on = (symbol, config = strategy_config) => ({
  ...MARCH,
  strategy_config: { ...config, symbols: [symbol], timeframe: '1h' },
});

describe('fetched candles', () => {
  test.each(['BTC/USDT', 'BTC/USDT:USDT'])('every exchange gives the same bars of %s, with no key', async (symbol) => {
    const { call, requests } = await bitget();
    const results = [];
    for (const exchange of ['bitget', 'Binance', 'btse']) {
      const { bars, trades, complete } = await call('backtest', {
        ...on(symbol, { ...strategy_config, fees: 0.001 }),
        end: '2025-05-01',
        exchange,
        funding: false,
      });
      results.push({ bars, trades, complete });
    }
    expect(results).toEqual(Array(3).fill({ ...results[0], bars: 61 * 24, complete: true }));
    const binance = symbol.includes(':') ? 'https://fapi.binance.com' : 'https://api.binance.com';
    expect([...new Set(requests.map(({ origin }) => origin))]).toEqual([
      'https://api.bitget.com',
      binance,
      'https://api.btse.com',
    ]);
    expect(requests.flatMap(({ headers }) => Object.keys(headers)).join()).not.toMatch(/key|sign/);
  });

  test('another exchange is refused, pointing to ohlcv_json', async () => {
    const { failure, requests } = await bitget();
    expect((await failure('backtest', { ...on('BTC/USDT'), exchange: 'kraken' })).message).toContain('ohlcv_json');
    expect(requests).toEqual([]);
  });

  test('earlier bars warm the indicators up', async () => {
    const { call } = await bitget();
    const result = await call('backtest', on('BTC/USDT', crossOf('ema', 20, 100)));
    expect(records(result.entry_signal_diagnostics)).toMatchObject([{ valid_bars: 240, nan_bars: 0 }]);
    expect(result).toMatchObject({ period_start: '2025-03-01T00:00:00Z', period_end: '2025-03-10T23:00:00Z' });
  });

  test('by default it takes 180 days of closed 4h bars, and annualises them as 4h', async () => {
    const { call } = await bitget();
    const result = await call('backtest', { strategy_config: { ...strategy_config, symbols: 'btcusdt' } });
    expect(result).toMatchObject({ bars: 1080, timeframe: '4h', periods_per_year: 2190, market: 'spot' });
    expect(Date.parse(result.period_end) + 4 * HOUR).toBeLessThanOrEqual(Date.now());
  });

  test("the venue's holes make the result incomplete", async () => {
    const lost = String(Date.UTC(2025, 2, 5, 3));
    const venue = async ({ path }, simulated) =>
      path.endsWith('candles')
        ? reply((await (await simulated()).json()).data.filter(([time]) => time !== lost))
        : undefined;
    const result = await (await bitget({ venue })).call('backtest', on('BTC/USDT'));
    expect(result).toMatchObject({
      bars: 239,
      complete: false,
      gaps: { rows: [[expect.anything(), isoTime(+lost), expect.anything(), 1]] },
    });
  });

  test('one unknown symbol fails the run, since the others would get its money', async () => {
    const { failure } = await bitget();
    const config = { ...strategy_config, symbols: ['BTC/USDT', 'NOPE/USDT'] };
    expect(await failure('backtest', { strategy_config: config })).toMatchObject({
      code: 'not_found',
      message: expect.stringContaining('NOPE'),
    });
  });

  test('a range past the limit on requests is refused before any candle is fetched', async () => {
    const { failure, requests } = await bitget();
    const config = { ...strategy_config, symbols: ['BTC/USDT'], timeframe: '1m' };
    const { code, message } = await failure('backtest', { strategy_config: config, period: '1y' });
    expect([code, message]).toEqual(['limit_exceeded', expect.stringMatching(/limit is 1000.*shorter range/)]);
    expect(requests.filter(({ path }) => path.endsWith('candles'))).toEqual([]);
  });
});

describe('funding', () => {
  const START = Date.UTC(2025, 2, 1);
  const hold = { entry_conditions: [when('close', 'gt', 0)], fees: 0 };
  /** A price of 100 throughout, and 0.1% every 8 hours from `since`. */
  const venueWith =
    (since, isMissing = (_time) => false) =>
    async ({ path, query }, simulated) => {
      if (path.endsWith('candles'))
        return reply((await (await simulated()).json()).data.map(([time]) => [time, 100, 100, 100, 100, 1]));
      if (!path.endsWith('history-fund-rate')) return undefined;
      const times = Array.from({ length: 60 }, (_, at) => START + 15 * DAY - at * 480 * MINUTE).filter(
        (time) => time >= since && !isMissing(time),
      );
      return reply(query.pageNo === '1' ? times.map((fundingTime) => ({ fundingTime, fundingRate: '0.001' })) : []);
    };

  test.each([
    ['long', 2900],
    ['short', -2900],
  ])('a %s position pays %d over 29 funding times', async (direction, paid) => {
    const { call } = await bitget({ venue: venueWith(0) });
    const result = await call('backtest', on('BTC/USDT:USDT', { ...hold, direction }));
    expect(result).toMatchObject({ total_funding: paid, net_profit: -paid, complete: true });
    expect(records(result.trades)).toMatchObject([{ pnl: -paid }]);
  });

  test('a window that starts before the history does is refused', async () => {
    const { failure } = await bitget({ venue: venueWith(START + 5 * DAY) });
    expect(await failure('backtest', on('BTC/USDT:USDT', hold))).toMatchObject({
      code: 'invalid_input',
      message: expect.stringMatching(/no funding history of BTCUSDT before 2025-03-06T00:00:00Z.*funding: false/),
    });
  });

  test.each([
    ['has a hole', 6, '2025-03-04T00:00:00Z and 2025-03-07T00:00:00Z'],
    ['stops early', 99, '2025-03-04T00:00:00Z and 2025-03-11T00:00:00Z'],
  ])('a history that %s is refused', async (_, resumesOnDay, stretch) => {
    const isMissing = (time) => time > START + 3 * DAY && time < START + resumesOnDay * DAY;
    const { failure } = await bitget({ venue: venueWith(0, isMissing) });
    const { message } = await failure('backtest', on('BTC/USDT:USDT', hold));
    expect(message).toContain(`no funding history of BTCUSDT between ${stretch}`);
  });

  test('a history that cannot be read fails the run, and is not fetched when turned off', async () => {
    const { call, failure, requests } = await bitget({
      venue: ({ path }) => (path.includes('fund') ? refuse('40200') : undefined),
    });
    const off = await call('backtest', { ...on('BTC/USDT:USDT', hold), funding: false });
    expect([off.complete, off.assumptions.not_modelled]).toEqual([true, expect.stringMatching(/^funding/)]);
    expect(requests.filter(({ path }) => path.includes('fund'))).toEqual([]);
    expect(await failure('backtest', on('BTC/USDT:USDT', hold))).toMatchObject({
      code: 'venue_unavailable',
      message: expect.stringMatching(/funding history of BTCUSDT could not be read.*funding: false/),
    });
  });
});

test("the description's example runs and trades", async () => {
  const { call, client } = await bitget();
  const { description } = (await client.listTools()).tools.find(({ name }) => name === 'backtest');
  expect((await call('backtest', JSON.parse(description.split('Example: ')[1]))).total_trades).toBeGreaterThan(0);
});

test.each([
  [{ 'fast.perod': [1] }, 'invalid_input', 'Did you mean "period"'],
  [{ 'fast.period': [5, 0] }, 'invalid_input', 'a whole number from 1'],
  [
    { 'fast.period': { from: 1, to: 600 }, 'slow.period': { from: 1, to: 600 } },
    'limit_exceeded',
    '360,000 combinations',
  ],
  [
    { 'fast.period': { from: 1, to: 500 }, 'slow.period': { from: 1, to: 500 } },
    'limit_exceeded',
    'Use at most 114155 combinations',
    // The window's length depends on the market and on the venue's clock.
    ['/api/v2/spot/public/symbols'],
  ],
])('a sweep refuses %j before fetching any candle', async (grid, code, message, paths = []) => {
  const { failure, requests } = await bitget();
  const args = {
    strategy_config: { ...crossOf('sma', 20, 50), fees: 0, symbols: ['BTC/USDT'], timeframe: '1h' },
    period: '5y',
    grid,
  };
  expect(await failure('run_parameter_sweep', args)).toMatchObject({ code, message: expect.stringContaining(message) });
  expect(requests.map(({ path }) => path)).toEqual(paths);
});
