import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, envelope, F, M, S } from './support.ts';

const gone = () => new Response(null, { status: 404 });

test.each([
  ['ETH-USDT', 'ETH-USDT', 250],
  ['ETH-PERP', 'ETH-PERP-USDT', 0.025],
])('trades of %s come from markets v1, in the base coin', async (symbol, id, quantity) => {
  const trade = { id: 7, timestamp: Date.UTC(2026, 0, 2), price: '2000.5', size: '250', side: 'SELL' };
  const { call, sentTo } = await btse({ [`${M}/trades`]: envelope([trade]) });
  expect(records((await call('btse_get_trades', { symbol, count: 3 })).trades)).toEqual([
    { id: '7', time: '2026-01-02T00:00:00Z', side: 'sell', price: 2000.5, quantity },
  ]);
  expect(sentTo(`${M}/trades`)[0].query).toEqual({ symbol: id, limit: '3' });
});

test('funding comes from markets v1 as far as its month reaches, and from futures v2.3 beyond', async () => {
  const { call, sentTo } = await btse();
  const recent = await call('btse_get_funding_history', { symbol: 'BTC-PERP', count: 30 });
  expect([recent.total, sentTo(`${F}/funding_history`)]).toEqual([30, []]);
  expect(sentTo(`${M}/recentFundingHistory`)[0].query).toEqual({ symbol: 'BTC-PERP-USDT', period: '1M' });
  const longer = await call('btse_get_funding_history', { symbol: 'BTC-PERP', count: 200 });
  expect(longer).toMatchObject({ total: 200, complete: true });
  expect(longer.funding.rows.slice(0, 30)).toEqual(recent.funding.rows);
});

test('without futures v2.3, funding stops at a month and says so', async () => {
  const { call } = await btse({ [`${F}/funding_history`]: gone });
  expect(await call('btse_get_funding_history', { symbol: 'BTC-PERP', count: 200 })).toMatchObject({
    total: 90,
    complete: false,
    warnings: [expect.stringContaining('over a month ago')],
  });
});

test('without the price routes, the last price comes from the tickers and the rest is named as missing', async () => {
  const tickers = envelope([{ symbol: 'BTC-PERP-USDT', lastPrice: '61000.5' }]);
  const { call } = await btse({ [`${F}/price`]: gone, [`${S}/price`]: gone, [`${M}/ticker/24hr`]: tickers });
  const result = await call('btse_get_price', { symbol: 'BTC-PERP' });
  expect(records(result.tickers)).toEqual([{ symbol: 'BTC-PERP', market: 'perpetual', last: 61_000.5 }]);
  expect(result).toMatchObject({ complete: false, warnings: [expect.stringContaining('mark and index')] });
});

test('6M gives bars of six months', async () => {
  const range = { symbol: 'BTC-USDT', resolution: '6M', start: '2025-01-01', end: '2026-01-01' };
  const { candles } = await (await btse()).call('btse_get_ohlcv', range);
  expect(records(candles).map(({ time }) => time)).toEqual(['2025-01-01T00:00:00Z', '2025-07-01T00:00:00Z']);
});
