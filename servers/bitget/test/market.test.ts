import { records } from '@marketglass/testing/results';
import { DEMO_KEYS } from '@marketglass/venue-bitget/simulator';
import { expect, test } from 'vitest';
import server from '../src/main.ts';
import { bitget, refuse, reply } from './support.ts';

const NO_KEY = { BITGET_API_KEY: undefined, BITGET_SECRET_KEY: undefined, BITGET_PASSPHRASE: undefined };
const ACCOUNT_TOOL = /open_orders|positions|balances|fills|order_history|portfolio|pnl|ledger/;
const column = (table, name) => records(table).map((row) => row[name]);

test('market data needs no key, and a unified key changes no request', async () => {
  const sentWith = async (env) => {
    const { call, requests } = await bitget({ env });
    for (const { name, example } of server.tools.filter(
      ({ name }) => /^bitget/.test(name) && !ACCOUNT_TOOL.test(name),
    )) {
      await call(name, example);
    }
    expect(requests.filter(({ headers }) => 'access-key' in headers || 'paptrading' in headers)).toEqual([]);
    return new Set(requests.map(({ path }) => path));
  };
  expect(await sentWith({ BITGET_API_KEY: DEMO_KEYS.unified, BITGET_DEMO_TRADING: 'true' })).toEqual(
    await sentWith(NO_KEY),
  );
});

test('search puts the markets of the coin first', async () => {
  const { markets } = await (await bitget()).call('bitget_search_markets', { query: 'btc', market: 'futures' });
  expect(column(markets, 'symbol')).toEqual(['BTCCMZ27', 'BTCPERP', 'BTCUSDT', 'BTCUSD_CM']);
});

test('tickers keep the order asked for, and a symbol that fails is named', async () => {
  const page = await (await bitget()).call('bitget_get_tickers', { symbols: 'SOL/USDT:USDT, btcusdt, NOPE' });
  expect(records(page.tickers)).toMatchObject([
    { symbol: 'SOLUSDT', market: 'perpetual' },
    { symbol: 'BTCUSDT', market: 'spot' },
  ]);
  expect(page).toMatchObject({ complete: false, warnings: [expect.stringContaining('"NOPE" are missing')] });
});

test.each([
  [{}, ['B', 'C', 'A']],
  [{ sort: 'gainers' }, ['A', 'B', 'C']],
  [{ sort: 'losers', min_volume_usdt: 10 }, ['C', 'B']],
])('all tickers with %j', async (args, expected) => {
  const rows = [
    ['A', '0.5', '1'],
    ['B', '0.01', '900'],
    ['C', '-0.2', '50'],
  ].map(([symbol, change24h, usdtVolume]) => ({ symbol, lastPr: '1', change24h, usdtVolume }));
  const { call } = await bitget({ venue: () => reply(rows) });
  expect(column((await call('bitget_get_tickers', { market: 'spot', ...args })).tickers, 'symbol')).toEqual(expected);
});

test.each([
  [7, '15'],
  [51, 'max'],
])('a futures book of %i levels asks for %s and is cut', async (depth, limit) => {
  const { call, requests } = await bitget();
  const book = await call('bitget_get_order_book', { symbol: 'BTC-PERP', depth });
  expect([requests.at(-1).query.limit, book.bids.rows.length, book.asks.rows.length]).toEqual([limit, depth, depth]);
});

test("funding is annualised by each contract's own interval", async () => {
  const { call } = await bitget();
  for (const [symbol, hours] of [
    ['BTCUSDT', 8],
    ['DOGEUSDT', 4],
  ]) {
    const [next] = records((await call('bitget_get_funding_rates', { symbol })).funding);
    const past = await call('bitget_get_funding_history', { symbol, start: '2026-01-01', end: '2026-01-03' });
    expect(past.total).toBe(48 / hours);
    for (const row of [next, ...records(past.funding)]) {
      expect(row).toMatchObject({
        interval_hours: hours,
        annualized_pct: expect.closeTo((row.rate * 876_000) / hours, 8),
      });
    }
  }
});

test('funding history says where it does not reach', async () => {
  const page = await (await bitget()).call('bitget_get_funding_history', { symbol: 'BTCUSDT', start: '2019-01-01' });
  expect(page).toMatchObject({ complete: false, warnings: [expect.stringMatching(/no funding history before/)] });
});

test.each([
  ['overall', 'long-short', '1Dutc'],
  ['accounts', 'account-long-short', '1d'],
])('daily %s ratios ask %s for %s', async (kind, route, period) => {
  const { call, requests } = await bitget();
  expect((await call('bitget_get_long_short_ratio', { symbol: 'BTC/USDT', kind, period: '1D' })).total).toBe(30);
  expect(requests.at(-1)).toMatchObject({ path: `/api/v2/mix/market/${route}`, query: { symbol: 'BTCUSDT', period } });
});

test('fifty identical calls at once make one request', async () => {
  const { call, requests } = await bitget();
  await Promise.all(Array.from({ length: 50 }, () => call('bitget_get_tickers', { market: 'spot' })));
  expect(requests).toHaveLength(1);
});

test("a burst of different calls stays under the route's 20 a window", async () => {
  const { call, requests } = await bitget({ timing: { throttleWindowMs: 400 } });
  await Promise.all(
    Array.from({ length: 45 }, (_, index) => call('bitget_get_order_book', { symbol: 'BTC/USDT', depth: index + 1 })),
  );
  const times = requests.filter(({ path }) => path.endsWith('orderbook')).map(({ sentAt }) => sentAt);
  const busiest = Math.max(...times.map((time) => times.filter((other) => other >= time && other < time + 300).length));
  expect([times.length, busiest <= 20]).toEqual([45, true]);
});

test('after a 429 nothing is sent, by any tool, until the wait is over', async () => {
  const limited = () =>
    new Response(refuse('429', 'Too many').body, { status: 429, headers: { 'retry-after': '300' } });
  const { failure, requests } = await bitget({ venue: limited });
  for (const tool of ['bitget_get_tickers', 'bitget_get_positions', 'bitget_search_markets']) {
    const refusal = await failure(tool, tool === 'bitget_get_tickers' ? { market: 'spot' } : {});
    expect([refusal.code, refusal.retry_after_ms > 290_000]).toEqual(['rate_limited', true]);
  }
  expect(requests).toHaveLength(1);
});
