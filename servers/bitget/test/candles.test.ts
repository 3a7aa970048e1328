import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { crossOf } from '@marketglass/testing/strategies';
import { simulatedBitgetCandles } from '@marketglass/venue-bitget/simulator';
import { afterEach, expect, test, vi } from 'vitest';
import { bitget, refuse, reply } from './support.ts';

const TODAY = Math.floor(Date.now() / DAY) * DAY;
const JANUARY = Date.UTC(2024, 0, 1);

const isCandles = ({ path }) => path.endsWith('candles');
const timesOf = (page) => records(page.candles).map(({ time }) => time);
const opens = (start, count, step = HOUR) => Array.from({ length: count }, (_, index) => isoTime(start + index * step));
const hours = (start, count) => ({ symbol: 'BTC/USDT', timeframe: '1h', start, end: start + count * HOUR });

const changing = (change) => async (request, simulated) =>
  isCandles(request) ? reply(change((await (await simulated()).json()).data, request)) : undefined;

async function everyTime(call, args) {
  const times = [];
  let cursor;
  do {
    const page = await call('bitget_get_candles', { ...args, limit: 5000, cursor });
    expect(page).toMatchObject({ complete: true, gaps: { rows: [] } });
    times.push(...timesOf(page));
    cursor = page.next_cursor;
  } while (cursor);
  return times;
}

afterEach(() => vi.useRealTimers());

const EDGES = [true, false].flatMap((start) =>
  [true, false].flatMap((end) => ['BTC/USDT', 'BTC/USDT:USDT'].map((symbol) => [symbol, start, end])),
);

test.each(EDGES)(
  '%s crosses from history to recent with no hole (start included: %s, end: %s)',
  async (symbol, includesStart, includesEnd) => {
    const routes = simulatedBitgetCandles({ includesStart, includesEnd });
    const { call, requests } = await bitget({ venue: ({ path, query }) => routes[path]?.(new URLSearchParams(query)) });
    const start = TODAY - 90 * DAY;
    expect(await everyTime(call, { ...hours(start, 1000), symbol })).toEqual(opens(start, 1000));
    expect(new Set(requests.filter(isCandles).map(({ path }) => path.split('/').at(-1)))).toEqual(
      new Set(['candles', 'history-candles']),
    );
  },
);

test('bars that the recent endpoint lacks inside its documented reach come from history', async () => {
  const { call } = await bitget({ venue: changing((rows, { path }) => (path.includes('history') ? rows : [])) });
  expect(await everyTime(call, hours(TODAY - 20 * DAY, 300))).toEqual(opens(TODAY - 20 * DAY, 300));
});

test('a hole is reported in the candles and in a backtest, and nothing is invented', async () => {
  const isLost = ([time]) => [3, 4].includes((time - JANUARY) / HOUR);
  const { call } = await bitget({ venue: changing((rows) => rows.filter((row) => !isLost(row))) });
  const page = await call('bitget_get_candles', hours(JANUARY, 10));
  expect([timesOf(page).length, page.complete, records(page.gaps)]).toEqual([
    8,
    false,
    [{ start: '2024-01-01T03:00:00Z', end: '2024-01-01T05:00:00Z', bars: 2 }],
  ]);
  const strategy_config = { symbols: ['BTC/USDT'], timeframe: '1h', ...crossOf('sma', 2, 3) };
  const run = await call('backtest', { strategy_config, start: '2024-01-01', end: '2024-01-03' });
  expect([run.complete, run.warnings.join()]).toEqual([false, expect.stringMatching(/lacks 2 of the 1h bars/)]);
});

test.each([true, false])(
  'at 12:30 the 11:00 bar is kept and the 12:00 one is never among the closed (sent: %s)',
  async (isSent) => {
    const noon = JANUARY + 12 * HOUR;
    vi.useFakeTimers({ toFake: ['Date'], now: noon + HOUR / 2 });
    const { call } = await bitget({ venue: changing((rows) => rows.filter(([time]) => isSent || time < noon)) });
    const args = { symbol: 'BTCUSDT', timeframe: '1h', limit: 2 };
    const early = await call('bitget_get_candles', args);
    expect([timesOf(early), early.forming?.time, early.complete]).toEqual([
      opens(noon - 2 * HOUR, 2),
      isSent ? isoTime(noon) : undefined,
      true,
    ]);
    if (!isSent) return;
    vi.setSystemTime(noon + 1.5 * HOUR);
    const closed = records((await call('bitget_get_candles', args)).candles)[1];
    expect(closed).toMatchObject({ time: isoTime(noon), open: early.forming.open });
    expect(closed.volume).toBeGreaterThan(early.forming.volume);
  },
);

test('an overlapping call fetches only what is new, and a repeated one nothing', async () => {
  const { call, requests } = await bitget();
  await call('bitget_get_candles', { ...hours(JANUARY, 50), market: 'futures' });
  requests.length = 0;
  const wider = { ...hours(JANUARY + 20 * HOUR, 40), market: 'futures' };
  expect(timesOf(await call('bitget_get_candles', wider))).toEqual(opens(JANUARY + 20 * HOUR, 40));
  await call('bitget_get_candles', wider);
  expect(requests.map(({ query }) => query)).toMatchObject([
    { startTime: `${JANUARY + 49 * HOUR}`, endTime: `${JANUARY + 60 * HOUR}` },
  ]);
});

test.each(['BTC/USDT', 'BTC/USDT:USDT'])('days of %s open at 00:00 UTC, past the 90-day cap', async (symbol) => {
  const { call, requests } = await bitget();
  expect(await everyTime(call, { symbol, timeframe: '1d', start: '2024-01-01', end: JANUARY + 200 * DAY })).toEqual(
    opens(JANUARY, 200, DAY),
  );
  expect(new Set(requests.filter(isCandles).map(({ query }) => query.granularity))).toEqual(new Set(['1Dutc']));
});

test('weeks open on Monday and months on the 1st, and both add up their days', async () => {
  const { call } = await bitget();
  const range = { symbol: 'BTC/USDT', start: '2024-01-01', end: '2024-03-01' };
  const [days, weeks, months] = await Promise.all(
    ['1d', '1w', '1M'].map((timeframe) => call('bitget_get_candles', { ...range, timeframe })),
  );
  expect([timesOf(weeks), timesOf(months)]).toEqual([
    opens(JANUARY, 9, 7 * DAY),
    ['2024-01-01T00:00:00Z', '2024-02-01T00:00:00Z'],
  ]);
  const february = records(days.candles).slice(31);
  const high = Math.max(...february.map((day) => day.high));
  expect(records(months.candles)[1]).toMatchObject({ open: february[0].open, high, close: february.at(-1).close });
});

test('2h on spot, which Bitget lacks, is built from 1h', async () => {
  const { call, requests } = await bitget();
  expect(timesOf(await call('bitget_get_candles', { ...hours(JANUARY, 6), timeframe: '2h' }))).toEqual(
    opens(JANUARY, 3, 2 * HOUR),
  );
  expect(requests.at(-1).query.granularity).toBe('1h');
});

test.each(['mark', 'index'])('%s candles come from their own route and have no volume', async (price_type) => {
  const { call, requests } = await bitget();
  const page = await call('bitget_get_candles', { ...hours(JANUARY, 3), symbol: 'BTCUSDT', price_type });
  expect([page.market, page.candles.columns.at(-1), requests.at(-1).path]).toEqual([
    'perpetual',
    'close',
    `/api/v2/mix/market/history-${price_type}-candles`,
  ]);
});

test('two years of hours give one bounded page that says what is left and how to go on', async () => {
  const { call, requests } = await bitget();
  const page = await call('bitget_get_candles', { ...hours(JANUARY, 17_544), limit: 5000 });
  expect(JSON.stringify(page).length).toBeLessThan(32_000);
  expect(page).toMatchObject({
    total: 17_544,
    next_cursor: expect.any(String),
    warnings: [expect.stringMatching(/more bars.*next_cursor/)],
  });
  expect(requests.length).toBeLessThan(8);
});

test('a failed market load is tried again on the next call', async () => {
  let isDown = true;
  const { call, failure } = await bitget({ venue: () => (isDown ? refuse('40200', 'Server upgrade') : undefined) });
  expect((await failure('bitget_get_candles', hours(JANUARY, 2))).code).toBe('venue_unavailable');
  isDown = false;
  expect(timesOf(await call('bitget_get_candles', hours(JANUARY, 2)))).toHaveLength(2);
});

test('generate_chart adds a PNG', async () => {
  const { content } = await (await bitget()).raw('bitget_get_candles', { ...hours(JANUARY, 48), generate_chart: true });
  expect(Buffer.from(content[1].data, 'base64').subarray(1, 4).toString()).toBe('PNG');
});

test('indicators are worked on closed bars after their warm-up', async () => {
  const { call, failure } = await bitget();
  const closes = records((await call('bitget_get_candles', hours(JANUARY, 4))).candles).map(({ close }) => close);
  const indicators = [{ name: 'sma', params: { length: 3 } }, 'MACD'];
  const args = { symbol: 'BTC/USDT', timeframe: '1h', end: JANUARY + 4 * HOUR, count: 2, indicators };
  const { values, warnings } = await call('bitget_get_indicators', args);
  expect([values.columns, warnings]).toEqual([
    ['time', 'close', 'sma', 'macd.value', 'macd.signal', 'macd.histogram'],
    [],
  ]);
  expect(records(values)).toMatchObject(
    [2, 3].map((bar) => ({
      time: isoTime(JANUARY + bar * HOUR),
      sma: expect.closeTo((closes[bar] + closes[bar - 1] + closes[bar - 2]) / 3, 4),
    })),
  );
  expect((await call('bitget_get_indicators', { ...args, end: '2019-07-11' })).warnings.join()).toMatch(
    /only 24 of the \d+ bars/,
  );
  expect((await failure('bitget_get_indicators', { ...args, indicators: 'rsii' })).message).toMatch(
    /indicators.0.*rsi/,
  );
});
