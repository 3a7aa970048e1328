import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { when } from '@marketglass/testing/strategies';
import { describe, expect, test } from 'vitest';
import { bitget } from './support.ts';

const MARCH = Date.UTC(2025, 2, 1);
const TODAY = Math.floor(Date.now() / DAY) * DAY;
const PERPETUAL = 'BTC/USDT:USDT';
const EXCHANGES = ['bitget', 'binance', 'btse'];

const study = (symbol, conditions = [when('close', 'gt', 0)]) => ({
  strategy_config: { symbols: [symbol], timeframe: '1h', entry_conditions: conditions },
});
const twoDays = { start: MARCH, end: MARCH + 2 * DAY };

/** Changes the rows of any venue's candles and of its market lists. */
const changing =
  ({ bars = (rows) => rows, market = {} }) =>
  async ({ path }, simulated) => {
    const body = await (await simulated()).json();
    const list = body.symbols ?? body.data?.symbols ?? body.data;
    if (/symbols|contracts|exchangeInfo|markets/.test(path)) for (const row of list) Object.assign(row, market);
    if (!/candles$|klines$/.test(path)) return Response.json(body);
    return Response.json(Array.isArray(body) ? bars(body) : { ...body, data: bars(body.data) });
  };

describe('volume', () => {
  test('is the base coin on every exchange, and quote_volume the quote coin', async () => {
    const { call } = await bitget();
    const conditions = [when('volume', 'gt', 100_000), when('volume', 'gt', 400), when('quote_volume', 'gt', 35e6)];
    const results = [];
    for (const exchange of EXCHANGES) {
      results.push(await call('backtest', { ...study('BTC/USDT', conditions), ...twoDays, exchange }));
    }
    const bars = records(
      (await call('bitget_get_candles', { symbol: 'BTC/USDT', timeframe: '1h', ...twoDays })).candles,
    );
    const hits = [
      0,
      bars.filter((bar) => bar.volume > 400).length,
      bars.filter((bar) => bar.quote_volume > 35e6).length,
    ];
    expect(hits.slice(1)).toEqual(Array(2).fill(expect.toSatisfy((count) => count > 0 && count < 48)));
    expect(results.map((result) => records(result.entry_signal_diagnostics).map((row) => row.hits))).toEqual([
      hits,
      hits,
      hits,
    ]);
    expect(results.map(({ assumptions }) => [assumptions.volume, assumptions.quote_volume])).toEqual([
      [undefined, undefined],
      [undefined, undefined],
      [expect.stringMatching(/^Estimated, as BTSE/), undefined],
    ]);
  });

  test("a spot row's quote volume is not its volume in USDT, and a built bar adds it up", async () => {
    const bars = (rows) => rows.map(([time]) => [time, 2, 2, 2, 2, 3, 500_000, 6]);
    const { call } = await bitget({ venue: changing({ bars }) });
    const page = await call('bitget_get_candles', { symbol: 'BTC/USDT', timeframe: '2h', start: MARCH, limit: 1 });
    expect(records(page.candles)).toMatchObject([{ volume: 6, quote_volume: 12 }]);
    const indicators = [{ name: 'sma', params: { period: 2, source: 'quote_volume' } }];
    const { values } = await call('bitget_get_indicators', { symbol: 'BTC/USDT', timeframe: '1h', indicators });
    expect(records(values)).toMatchObject([{ sma: 6 }]);
  });

  test('quote_volume is estimated from supplied volume, and refused where there is none', async () => {
    const { call, failure } = await bitget();
    const strategy_config = { entry_conditions: [when('quote_volume', 'eq', 50)] };
    const rows = [0, 1, 2].map((day) => ({ time: MARCH + day * DAY, open: 9, high: 12, low: 8, close: 10 }));
    const ohlcv_json = rows.map((row, day) => ({ ...row, volume: 4 + day }));
    const result = await call('backtest', { strategy_config, ohlcv_json });
    expect(records(result.entry_signal_diagnostics)).toMatchObject([{ hits: 1 }]);
    expect(result.assumptions.quote_volume).toMatch(/^Estimated/);
    expect((await failure('backtest', { strategy_config, ohlcv_json: rows })).message).toMatch(/have no volume/);
  });
});

describe('a perpetual whose bars go flat, with no volume', () => {
  const LAST_TRADE = TODAY - 10 * DAY + 9 * HOUR;
  const flatFrom = (since) => (rows) =>
    rows.map((row) => ((row[0] < 1e11 ? row[0] * 1000 : row[0]) < since ? row : [row[0], 5, 5, 5, 5, 0, 0, 0]));
  const lastBar = async (exchange, market, since = LAST_TRADE) => {
    const { call } = await bitget({ venue: changing({ bars: flatFrom(since), market }) });
    const result = await call('backtest', { ...study(PERPETUAL), exchange, start: TODAY - 12 * DAY, end: TODAY });
    expect(result.complete).toBe(true);
    return [result.period_end, /stopped trading/.test(result.warnings.join())];
  };

  test.each([
    ['binance', { status: 'SETTLING', deliveryDate: LAST_TRADE }],
    ['binance', { status: 'SETTLING' }],
    ['binance', { status: undefined }],
    ['bitget', { symbolStatus: 'off', offTime: `${LAST_TRADE}` }],
    ['bitget', { symbolStatus: 'off' }],
    ['btse', { active: false }],
  ])('ends at its delisting on %s with %j', async (exchange, market) => {
    expect(await lastBar(exchange, market)).toEqual([isoTime(LAST_TRADE - HOUR), true]);
  });

  test.each([
    ['binance', {}, LAST_TRADE],
    ['bitget', {}, LAST_TRADE],
    ['binance', { status: undefined }, TODAY - DAY],
  ])('is only quiet on %s with %j', async (exchange, market, since) => {
    expect(await lastBar(exchange, market, since)).toEqual([isoTime(TODAY - HOUR), false]);
  });

  test('has as its latest candles and indicators those before the delisting', async () => {
    const { call } = await bitget({ venue: changing({ bars: flatFrom(LAST_TRADE), market: { symbolStatus: 'off' } }) });
    const args = { symbol: PERPETUAL, timeframe: '1h' };
    const page = await call('bitget_get_candles', { ...args, limit: 2 });
    expect(records(page.candles).map(({ time }) => Date.parse(time))).toEqual([
      LAST_TRADE - 2 * HOUR,
      LAST_TRADE - HOUR,
    ]);
    expect([page.forming, page.total, page.next_cursor]).toEqual([null, 2, undefined]);
    expect(records((await call('bitget_get_indicators', args)).values)[0].time).toBe(isoTime(LAST_TRADE - HOUR));
  });
});

describe('a bar in doubt is a gap', () => {
  const FOUR = `${MARCH + 4 * HOUR}`;
  const read = async (bars, timeframe) => {
    const { call } = await bitget({ venue: changing({ bars }) });
    const page = await call('bitget_get_candles', {
      symbol: 'BTC/USDT',
      timeframe,
      start: MARCH,
      end: MARCH + 8 * HOUR,
    });
    return [page.candles.rows.length, page.gaps.rows, page.complete];
  };

  test('when the venue sends two different ones', async () => {
    const twice = (rows) => rows.flatMap((row) => (row[0] === FOUR ? [row, row.with(5, '1')] : [row]));
    expect(await read(twice, '1h')).toEqual([7, [[isoTime(+FOUR), isoTime(+FOUR + HOUR), 1]], false]);
  });

  test('when one of its parts is missing', async () => {
    const holed = (rows) => rows.filter(([time]) => time !== FOUR);
    expect(await read(holed, '2h')).toEqual([3, [[isoTime(+FOUR), isoTime(+FOUR + 2 * HOUR), 1]], false]);
  });
});

test("a BTSE perpetual's default window is the month of known funding, and a longer one is refused", async () => {
  const { call, failure } = await bitget();
  const args = { strategy_config: { ...study(PERPETUAL).strategy_config, timeframe: '4h' }, exchange: 'btse' };
  const result = await call('backtest', args);
  expect([Math.round(result.bars / 6), result.complete]).toEqual([30, true]);
  expect(result.assumptions.window).toMatch(/funding history/);
  const onBitget = await call('backtest', { ...args, exchange: 'bitget', start: result.period_start });
  expect(result.total_funding / onBitget.total_funding).toBeCloseTo(1, 3);
  expect((await failure('backtest', { ...args, period: '6m' })).message).toMatch(/no funding history.*funding: false/);
  expect((await call('backtest', { ...args, funding: false })).bars).toBe(1080);
});

test.each([
  ['binance', 'BTC/USDT', 0.001],
  ['binance', PERPETUAL, 0.0005],
  ['btse', 'BTC/USDT', 0.002],
  ['btse', PERPETUAL, 0.0005],
])('on %s, %s pays a taker fee of %d', async (exchange, symbol, fee) => {
  const result = await (await bitget()).call('backtest', { ...study(symbol), ...twoDays, exchange, funding: false });
  expect(result.total_fees).toBeCloseTo((100_000 * fee) / (1 + fee), 4);
});
