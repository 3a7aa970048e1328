import { DAY, HOUR, isoTime } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { describe, expect, test } from 'vitest';
import { runtimeOn } from '../generator/evidence.ts';
import { loadCcxtSimulator, publicVenue } from '../src/index.ts';

const today = Math.floor(Date.now() / DAY) * DAY;
const every = (step, start, end) =>
  Array.from({ length: Math.ceil((end - start) / step) }, (_, index) => start + index * step);
const iso = (time) => new Date(time).toISOString();

/** HitBTC's simulator, with `reply` answering the paths that hold `word`. */
async function hitbtcWith(word, reply) {
  const simulator = (await loadCcxtSimulator()).createSimulator();
  const runtime = runtimeOn((request) => {
    const { pathname, searchParams } = new URL(request.url);
    return pathname.includes(word) ? Response.json(reply(Object.fromEntries(searchParams))) : simulator.venue(request);
  });
  return publicVenue('hitbtc').accounts(runtime).get();
}

describe('candles', () => {
  const hours = every(HOUR, today - 100 * DAY, today);
  const toRow = (time) => ({ timestamp: iso(time), open: '2', max: '3', min: '1', close: '2', volume: '1' });

  async function reader(pick) {
    const { candles } = await hitbtcWith('/candles/', ({ from, limit, period }) =>
      pick({ from: Date.parse(from) || 0, limit: +limit, period }).map((time) => (time ? toRow(time) : { open: '2' })),
    );
    const market = await candles.findMarket('BTC/USDT');
    return (days, timeframe = '1h') =>
      candles.candles(market, { timeframe: parseTimeframe(timeframe), start: today - days * DAY, end: today });
  }
  const asked = ({ from, limit }) => hours.filter((time) => time >= from).slice(0, limit);
  const timesOf = ({ candles }) => candles.map(([time]) => time);

  test.each([
    ['caps a page at 37 bars', (query) => asked(query).slice(0, 37)],
    ['keeps the newest 53 bars, newest first', (query) => asked(query).slice(-53).reverse()],
    ['leaves out the bar at the start', ({ from, limit }) => asked({ from: from + 1, limit })],
    [
      'serves one calendar day at a time',
      (query) => asked(query).filter((time) => time - (time % DAY) === query.from - (query.from % DAY)),
    ],
  ])('are whole when the exchange %s', async (_, pick) => {
    const series = await (await reader(pick))(45);
    expect(timesOf(series)).toEqual(hours.slice(-45 * 24));
    expect(series).toMatchObject({ complete: true, gaps: [], warnings: [] });
  });

  test('say what is missing when the exchange ignores the start', async () => {
    const series = await (await reader(({ limit }) => hours.slice(-Math.min(limit, 301))))(45);
    expect(timesOf(series)).toEqual(hours.slice(-301));
    expect(series).toMatchObject({
      complete: false,
      gaps: [{ start: today - 45 * DAY, end: today - 301 * HOUR, bars: 779 }],
    });
  });

  test('say what is missing when the history is shorter than the range', async () => {
    const series = await (await reader(asked))(120);
    expect(timesOf(series)).toEqual(hours);
    expect(series).toMatchObject({ complete: false, gaps: [{ bars: 480 }] });
  });

  test('of a day are built from shorter ones where the exchange opens its days at UTC+8', async () => {
    const opens = { D1: every(DAY, today - 20 * DAY - 8 * HOUR, today), H4: every(4 * HOUR, today - 20 * DAY, today) };
    const read = await reader(({ from, limit, period }) =>
      opens[period].filter((time) => time >= from).slice(0, limit),
    );
    expect((await read(2, '1d')).candles).toEqual([today - 2 * DAY, today - DAY].map((time) => [time, 2, 3, 1, 2, 6]));
  });

  test('that could not be read are not remembered as absent', async () => {
    let isBroken = true;
    const read = await reader((query) => (isBroken ? asked(query).with(5, undefined) : asked(query)));
    await expect(read(1)).rejects.toMatchObject({ code: 'bad_reply' });
    isBroken = false;
    expect(timesOf(await read(1))).toEqual(hours.slice(-24));
  });
});

describe('funding history', () => {
  const payments = every(8 * HOUR, today - 100 * DAY, today);
  const span = { start: today - 60 * DAY, end: today };
  const inSpan = ({ from, until }) => payments.filter((time) => time >= from && time <= until);
  const accountWith = (pick) =>
    hitbtcWith('/history/funding', ({ from = 0, until = Infinity }) => ({
      BTCUSDT_PERP: pick({ from: +from, until: +until }).map((time) => ({
        timestamp: iso(time + 7),
        funding_rate: '0.0001',
      })),
    }));
  const read = async (pick) => (await accountWith(pick)).fundingHistory({ symbol: 'BTC', ...span });

  test.each([
    ['the oldest 17', (query) => inSpan(query).slice(0, 17)],
    ['the newest 23', (query) => inSpan(query).slice(-23).reverse()],
  ])('is whole when a page holds %s', async (_, pick) => {
    const { items, complete } = await read(pick);
    expect(items).toEqual(
      payments.slice(-180).map((time) => ({ symbol: 'BTCUSDT_PERP', time, rate: 0.0001, intervalHours: 8 })),
    );
    expect(complete).toBe(true);
  });

  test('says from when it is whole when the exchange gives only its latest page', async () => {
    expect(await read(() => payments.slice(-30))).toMatchObject({
      complete: false,
      warnings: [`HitBTC gave no funding payment of BTCUSDT_PERP before ${isoTime(today - 10 * DAY)}.`],
    });
  });

  test('with a payment missing is incomplete, and is refused to a backtest', async () => {
    const account = await accountWith((query) => inSpan(query).filter((time) => time !== today - DAY));
    const hole = `between ${isoTime(today - 32 * HOUR)} and ${isoTime(today - 16 * HOUR)}`;
    expect(await account.fundingHistory({ symbol: 'BTC', ...span })).toMatchObject({
      complete: false,
      warnings: [expect.stringContaining(hole)],
    });
    const market = await account.candles.findMarket('BTC', 'futures');
    await expect(account.candles.fundingHistory(market, span.start, span.end - 1)).rejects.toThrow(hole);
  });

  test('refuses samples of the rate', async () => {
    await expect(read(() => every(60_000, today - HOUR, today))).rejects.toThrow('samples');
  });
});
