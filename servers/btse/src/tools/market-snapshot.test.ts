import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, envelope, M, refuse } from '../../test/support.ts';

const TOOL = 'btse_market_snapshot';
const levels = (...pairs) => pairs.map(([price, size]) => [String(price), String(size)]);
const book = { bids: levels([99, 1000], [99.9, 2000]), asks: levels([102, 5], [101, 3000], [100.1, 10_000]) };

test('puts the best levels first, in coins, with the spread', async () => {
  const { call, sentTo } = await btse({ [`${M}/orderbook`]: envelope(book) });
  const { orderbook } = await call(TOOL, { symbol: 'ETH/USDT:USDT', orderbook_depth: 2 });
  expect(sentTo(`${M}/orderbook`)[0].query).toEqual({ symbol: 'ETH-PERP-USDT', depth: '2' });
  expect(orderbook).toMatchObject({ mid: 100, spread: 0.2, spread_pct: 0.2, bid_value: 29.88, ask_value: 130.4 });
  expect(orderbook.bids.rows).toEqual([
    [99.9, 0.2, 0.2],
    [99, 0.1, 0.3],
  ]);
  expect(orderbook.asks.rows).toEqual([
    [100.1, 1, 1],
    [101, 0.3, 1.3],
  ]);
});

test('a book with one side has no spread, and a crossed one is flagged', async () => {
  const { call } = await btse({
    [`${M}/orderbook`]: ({ query }) => envelope({ ...book, asks: query.symbol === 'BTC-USDT' ? [] : levels([98, 1]) }),
  });
  expect((await call(TOOL, { symbol: 'BTC-USDT' })).orderbook).toMatchObject({ mid: null, spread: null });
  expect((await call(TOOL, { symbol: 'BTC-PERP' })).warnings).toEqual([expect.stringContaining('stale')]);
});

test('an ambiguous symbol means spot, which has no mark price and no funding', async () => {
  const result = await (await btse()).call(TOOL, { symbol: 'btcusdt' });
  expect(result).toMatchObject({ symbol: 'BTC-USDT', market: 'spot', complete: true });
  expect(result.price.columns).toEqual(expect.arrayContaining(['last', 'bid', 'change_pct', 'index_price']));
  expect(result.price.columns).not.toContain('mark_price');
  expect(result).not.toHaveProperty('funding_history');
});

test.each([
  ['BTC-PERP', 8, 10.95],
  ['DOGE-PERP', 4, 21.9],
])('annualises the funding of %s by its own %i hours', async (symbol, hours, annualized) => {
  const payments = [1, 3, 2].map((day) => ({ timestamp: Date.UTC(2026, 0, 1 + day) + 640, rate: '0.0001' }));
  const { call } = await btse({ [`${M}/recentFundingHistory`]: envelope(payments) });
  expect(records((await call(TOOL, { symbol, funding_count: 1 })).funding_history)).toEqual([
    { symbol, time: '2026-01-04T00:00:00Z', rate: 0.0001, interval_hours: hours, annualized_pct: annualized },
  ]);
});

test('names what failed and guesses no funding interval', async () => {
  const down = refuse(500, -11, 'System error');
  const result = await (await btse({ [`${M}/ticker/24hr`]: down, [`${M}/orderbook`]: down })).call(TOOL, {
    symbol: 'BTC-PERP',
  });
  expect(result.complete).toBe(false);
  expect(result.warnings.join()).toMatch(/24-hour figures, Bids and asks are missing.*intervals are missing/);
  expect(result).not.toHaveProperty('orderbook');
  expect(result.funding_history.columns).toEqual(['symbol', 'time', 'rate']);
});
