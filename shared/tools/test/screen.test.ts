import { setTimeout } from 'node:timers/promises';
import { currentScope, sleep } from '@marketglass/core/call-scope';
import { BudgetSpent, CodedError } from '@marketglass/core/errors';
import { HOUR, isoTime, MINUTE } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { expect, onTestFinished, test, vi } from 'vitest';
import { closing, END, onMarkets, walk } from './screen-venue.ts';

const SCREEN = 'sample_screen_markets';
const HOURLY = { timeframe: '1h' };
const symbolsIn = (table) => records(table).map(({ symbol }) => symbol);
const reasonsIn = ({ skipped }) => Object.fromEntries(records(skipped).map(({ symbol, reason }) => [symbol, reason]));
const many = (count, market) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`COIN${n}`, market(n)]));

const refuse = () => {
  throw new CodedError('venue_unavailable', `The venue is down. ${'Try again later. '.repeat(30)}`);
};

test('a screen and a table of correlations can run as jobs', async () => {
  const { call } = await onMarkets({
    UP: { turnover: 2, candles: closing(10, 11, 13) },
    DOWN: { turnover: 1, candles: closing(10, 9, 7) },
  });
  const calls = {
    [SCREEN]: { where: 'close > close[1]' },
    sample_get_correlations: { symbols: ['UP', 'DOWN'], period: '1d' },
  };
  for (const [tool, args] of Object.entries(calls)) {
    const { job_id, status } = await call(tool, { ...HOURLY, ...args, wait_seconds: 0 });
    expect(status).toBe('running');
    expect(await call(tool, { job_id, wait_seconds: 50 })).toEqual(await call(tool, { ...HOURLY, ...args }));
  }
});

test('screens the top markets of one quote, and sorts the matches', async () => {
  const { call, fetches } = await onMarkets({
    SMALL: { turnover: 1, candles: closing(1, 9) },
    UP: { turnover: 30, candles: closing(10, 11) },
    DOWN: { turnover: 40, candles: closing(10, 9) },
    SOARS: { turnover: 20, candles: closing(10, 15) },
    EURO: { turnover: 99, quote: 'EUR', candles: closing(1, 2) },
    CLOSED: { isTrading: false, candles: [] },
  });
  const args = { ...HOURLY, top: 3, where: 'close > close[1]', columns: ['close', 'close > 12'] };
  const result = await call(SCREEN, { ...args, sort: 'ta.roc(close, 1)' });
  expect(fetches).toEqual(['DOWN', 'UP', 'SOARS']);
  expect(result).toMatchObject({ quote: 'USDT', bar_time: isoTime(END - HOUR), screened: 3, total: 2, complete: true });
  expect(result.markets).toEqual({
    columns: ['symbol', 'market', 'close', 'quote_volume_24h', 'ta.roc(close, 1)', 'close > 12'],
    rows: [
      ['SOARS', 'spot', 15, 20, 50, true],
      ['UP', 'spot', 11, 30, 10, false],
    ],
  });
  const order = async (more) => symbolsIn((await call(SCREEN, { ...HOURLY, ...more })).markets);
  expect(await order({ sort: 'close / close[1]', ascending: true })).toEqual(['DOWN', 'UP', 'SOARS', 'SMALL']);
  expect(await order({ where: '', sort: null })).toEqual(['DOWN', 'UP', 'SOARS', 'SMALL']);
  expect(await order({ quote: 'eur' })).toEqual(['EURO']);
  expect(await order({ symbols: ['up', 'EURO', 'UP'], columns: 'ta.sma(close, 2)' })).toEqual(['UP', 'EURO']);
});

test('names each market that it could not judge, and never counts it as not matching', async () => {
  const long = walk('long', 501);
  const { call } = await onMarkets({
    WHOLE: { candles: long },
    YOUNG: { candles: walk('young', 19) },
    FAILS: { candles: long, before: refuse },
    STALE: { candles: long.slice(0, -1) },
    GONE: { candles: long.slice(0, -9), endsAt: END - 9 * HOUR },
    EMPTY: { candles: [] },
    FLAT: { candles: closing(...Array(501).fill(5)) },
  });
  const symbols = ['WHOLE', 'YOUNG', 'FAILS', 'STALE', 'GONE', 'EMPTY', 'FLAT', 'TYPO'];
  const result = await call(SCREEN, { ...HOURLY, symbols, where: 'close < 0 and 1 / ta.stdev(close, 20) > 0' });
  expect(reasonsIn(result)).toEqual({
    YOUNG: 'short_history',
    FAILS: 'venue_unavailable',
    STALE: 'stale',
    GONE: 'delisted',
    EMPTY: 'no_bars',
    FLAT: 'no_value',
    TYPO: 'not_found',
  });
  expect(records(result.skipped)[0].detail).toBe('where has no value after its 19 bars.');
  expect(result).toMatchObject({ screened: 1, total: 0, complete: false, warnings: [expect.stringMatching(/7 of 8/)] });

  const pair = { ...HOURLY, symbols: ['WHOLE', 'YOUNG'] };
  expect(reasonsIn(await call(SCREEN, { ...pair, sort: 'ta.sma(close, 20)' }))).toEqual({ YOUNG: 'short_history' });
  const blank = await call(SCREEN, { ...pair, columns: ['close > ta.sma(close, 20)'] });
  expect(blank.markets.rows.map((row) => row.at(-1))).toEqual([expect.any(Boolean), null]);
  expect(blank).toMatchObject({
    complete: false,
    warnings: expect.arrayContaining([expect.stringMatching(/empty.*YOUNG/)]),
  });
});

test('is incomplete with a hole in the bars or a market that cannot be ranked, and fails if nothing can be read', async () => {
  const { call, failure } = await onMarkets({
    HOLED: { turnover: 2, candles: closing(1, null, 3, 4) },
    WHOLE: { turnover: 3, candles: walk('whole', 501) },
    UNRANKED: { candles: closing(1, 2), before: refuse },
  });
  const incomplete = (warning) => ({ complete: false, warnings: [expect.stringMatching(warning)] });
  expect(await call(SCREEN, { ...HOURLY, symbols: ['HOLED'] })).toMatchObject(incomplete(/gaps.*HOLED/));
  expect(await call(SCREEN, { ...HOURLY, top: 1 })).toMatchObject(incomplete(/turnover.*UNRANKED/));
  expect(await failure(SCREEN, { symbols: ['UNRANKED'] })).toMatchObject({
    code: 'venue_unavailable',
    retryable: true,
  });
});

test('reads another symbol with request.security, and skips all when that is stale', async () => {
  const { call } = await onMarkets({
    ETH: { candles: closing(1, 6) },
    BTC: { candles: closing(2, 3) },
    OLD: { candles: closing(2, 3, null) },
  });
  const against = (symbol) =>
    call(SCREEN, { ...HOURLY, symbols: ['ETH'], sort: `close / request.security("${symbol}", "60", close)` });
  expect(await against('BTC')).toMatchObject({ complete: true, markets: { rows: [['ETH', 'spot', 6, 2]] } });
  expect(reasonsIn(await against('OLD'))).toEqual({ ETH: 'stale' });
});

test('a fault in the calculation of one market skips only that one', async () => {
  const { call } = await onMarkets({ LONG: { candles: closing(2, 2) }, ZERO: { candles: closing(0.5, 0.5) } });
  const result = await call(SCREEN, { ...HOURLY, symbols: ['LONG', 'ZERO'], sort: 'ta.sma(close, int(close))' });
  expect(symbolsIn(result.markets)).toEqual(['LONG']);
  expect(result.skipped.rows).toEqual([['ZERO', 'invalid_input', expect.stringMatching(/^sort, column 1: .*length/)]]);
});

test('refuses a faulty call before it fetches anything', async () => {
  const { failure, fetches } = await onMarkets({ BTC: { turnover: 1, candles: closing(1, 2) } });
  for (const [args, message] of [
    [{ ascending: true }, /ascending needs sort/],
    [{ where: 'close > ta.smaa(close, 5)' }, /^where, column 9: /],
    [{ where: 'ta.rsi(close, 14)' }, /^where, column 1: .*true or false/],
    [{ where: 'true\nplot(close)' }, /^where, line 2, column 1: /],
    [{ sort: '1 + ta.sma(close, 0)' }, /^sort, column 5: /],
    [{ columns: ['close', 'open +* 2'] }, /^columns\.1, column 7: /],
    [{ columns: Array(11).fill('close') }, /at most 10 columns/],
    [{ where: `true${' or true'.repeat(200)}` }, /at most 1000 characters/],
    [{ symbols: ['BTC'], top: 5 }, /not both/],
    [{ quote: 'XYZ' }, /Try USDT/],
  ]) {
    expect((await failure(SCREEN, args)).message).toMatch(message);
  }
  expect(fetches).toEqual([]);
});

test('is not offered where only reads are allowed', async () => {
  const { client } = await onMarkets({}, ['--max-risk', 'read']);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['sample_get_correlations']);
});

test('reports progress, and waits when our share of the rate limit is used up', async () => {
  const before = vi.fn().mockRejectedValueOnce(new BudgetSpent('Our share is used up.', 5));
  const { client } = await onMarkets(many(3, () => ({ turnover: 1, candles: closing(1, 2), before })));
  const updates = [];
  const onprogress = ({ progress, total }) => updates.push(`${progress}/${total}`);
  const result = await client.callTool({ name: SCREEN, arguments: HOURLY }, { onprogress });
  expect(result.structuredContent).toMatchObject({ screened: 3, complete: true });
  expect(updates).toEqual(['1/3', '2/3', '3/3']);
});

test('stops fetching when it is cancelled', async () => {
  const signals = [];
  const before = () => signals.push(currentScope().signal) && sleep(HOUR);
  const { client, fetches } = await onMarkets(many(30, () => ({ turnover: 1, candles: closing(1, 2), before })));
  const controller = new AbortController();
  const pending = client.callTool({ name: SCREEN, arguments: HOURLY }, { signal: controller.signal });
  await vi.waitUntil(() => fetches.length === 16, { timeout: 20_000 });
  controller.abort();
  await expect(pending).rejects.toThrow();
  await vi.waitUntil(() => signals.every(({ aborted }) => aborted));
  await setTimeout(20);
  expect(fetches).toHaveLength(16);
});

test('the largest screen fits in a result, names every skipped market, and pages on one bar', async () => {
  const market = (n) => ({ turnover: n + 1, candles: closing(1, n + 1), before: n % 2 ? refuse : undefined });
  const { raw, clock } = await onMarkets(many(500, market));
  const columns = Array.from({ length: 10 }, (_, n) => `close / ${n + 3}.7`);
  const closes = [];
  let cursor;
  do {
    const result = await raw(SCREEN, { ...HOURLY, top: 500, sort: 'close', columns, limit: 500, cursor });
    expect(result.content[0].text.length).toBeLessThan(40_000);
    expect(result.structuredContent.skipped.rows).toHaveLength(250);
    closes.push(...records(result.structuredContent.markets).map(({ close }) => close));
    cursor = result.structuredContent.next_cursor;
    clock.now += HOUR;
  } while (cursor);
  expect(closes).toEqual(Array.from({ length: 250 }, (_, n) => 499 - 2 * n));
  expect(clock.now).toBeGreaterThan(END + 2 * HOUR);
});

test('after five minutes, the markets that were read are answered and the rest are named', async () => {
  const realNow = performance.now.bind(performance);
  let skewMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => realNow() + skewMs);
  onTestFinished(() => clock.mockRestore());
  const late = async () => {
    // The last of the first markets has started by now, so only those after it are out of time.
    await setTimeout(1);
    skewMs = 5 * MINUTE;
  };
  const { call, fetches } = await onMarkets(
    many(40, (n) => ({ turnover: 40 - n, candles: closing(1, 2), before: late })),
  );
  const result = await call(SCREEN, { ...HOURLY, top: 40, where: 'close > 0' });
  expect(symbolsIn(result.markets)).toEqual(fetches);
  expect(result).toMatchObject({ complete: false, screened: fetches.length });
  expect(Object.values(reasonsIn(result))).toEqual(Array(40 - fetches.length).fill('timeout'));
  expect(records(result.skipped)[0].detail).toMatch(/not read in 5 minutes/);
});
