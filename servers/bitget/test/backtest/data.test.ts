import { DAY, HOUR, isoTime, MINUTE } from '@marketglass/core/time';
import { randomWalk } from '@marketglass/testing/random-walk';
import { scratchFolder } from '@marketglass/testing/scratch';
import { describe, expect, test } from 'vitest';
import { bitget, crossOf, records, refuse, reply, toCsv, when } from '../support.ts';

const strategy_config = crossOf('sma', 2, 5);
const MARCH = { start: '2025-03-01', end: '2025-03-11' };
const on = (symbol, config = strategy_config) => ({
  ...MARCH,
  strategy_config: { ...config, symbols: [symbol], timeframe: '1h' },
});

describe('supplied candles', () => {
  const supplied = async (candles, args) =>
    (await bitget()).call('backtest', { strategy_config, ohlcv_json: toCsv(candles), ...args });

  test('a file is read only inside an allowed folder, and nothing is fetched', async () => {
    const folder = scratchFolder({ 'in/a.csv': toCsv(randomWalk('file', 100)), 'b.csv': 'secret' });
    const { call, failure, requests } = await bitget({ args: ['--allow-dir', `${folder}/in`] });
    expect(await call('backtest', { strategy_config, ohlcv_file: 'a.csv' })).toMatchObject({
      bars: 100,
      complete: true,
    });
    expect(await failure('backtest', { strategy_config, ohlcv_file: '../b.csv' })).toMatchObject({
      code: 'permission',
    });
    expect(requests).toEqual([]);
  });

  test('a hole is reported and not filled', async () => {
    const result = await supplied(randomWalk('hole', 10).toSpliced(3, 2));
    expect(result).toMatchObject({ bars: 8, complete: false });
    expect(result.gaps.rows).toEqual([['supplied', '2020-01-01T03:00:00Z', '2020-01-01T05:00:00Z', 2]]);
  });

  test('nights, lunch breaks and weekends are no gaps, and set the bars in a year', async () => {
    const isOpen = ([time]) =>
      new Date(time).getUTCDay() % 6 > 0 && [1, 2, 4, 5].includes(new Date(time).getUTCHours());
    const session = randomWalk('session', 24 * 364).filter(isOpen);
    const result = await supplied(session);
    expect([result.gaps.rows, Math.round(result.periods_per_year / 4)]).toEqual([[], 261]);
    expect((await supplied(session.toSpliced(41, 1))).gaps.rows).toHaveLength(1);
  });

  test('a bar that has not closed is not traded', async () => {
    const result = await supplied(randomWalk('forming', 10, { start: Date.now() - 9.5 * HOUR }));
    expect(result.bars).toBe(9);
    expect(result.warnings.join()).toContain('has not closed');
  });

  test('closes alone will do, with a warning about stops', async () => {
    const { call } = await bitget();
    const ohlcv_json = randomWalk('closes', 50).map(([timestamp, , , , close]) => ({ timestamp, close }));
    expect((await call('backtest', { strategy_config, ohlcv_json })).warnings[0]).toMatch(/closes only.*stops/);
  });

  test('a bad row is refused by its number', async () => {
    const { failure } = await bitget();
    const ohlcv_json = toCsv(randomWalk('bad', 5).with(2, [1577844000000, 5, 4, 7, 6, 1]));
    expect((await failure('backtest', { strategy_config, ohlcv_json })).message).toMatch(/^Row 4.*high 4 is below/);
  });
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
    (since) =>
    async ({ path, query }, simulated) => {
      if (path.endsWith('candles'))
        return reply((await (await simulated()).json()).data.map(([time]) => [time, 100, 100, 100, 100, 1]));
      if (!path.endsWith('history-fund-rate')) return undefined;
      const times = Array.from({ length: 60 }, (_, at) => START + 15 * DAY - at * 480 * MINUTE).filter(
        (time) => time >= since,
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
