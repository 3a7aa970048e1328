import { HOUR } from '@marketglass/core/time';
import { records } from '@marketglass/testing/results';
import { expect, test } from 'vitest';
import { btse, M } from './support.ts';

const START = Date.UTC(2026, 0, 1);

test("takes minutes and epoch milliseconds, and crosses BTSE's 300 bars a request", async () => {
  const { call, sentTo } = await btse();
  const range = { start: START, end: START + 400 * HOUR, limit: 400 };
  const result = await call('btse_get_ohlcv', { symbol: 'BTC-PERP', resolution: 60, ...range });
  expect(records(result.candles).map(({ time }) => Date.parse(time))).toEqual(
    Array.from({ length: 400 }, (_, hour) => START + hour * HOUR),
  );
  expect(result).toMatchObject({ symbol: 'BTC-PERP', market: 'perpetual', timeframe: '1h', complete: true });
  expect(sentTo(`${M}/klines`).map(({ query }) => query.symbol)).toEqual(['BTC-PERP-USDT', 'BTC-PERP-USDT']);
});

test.each([
  ['10080', '1w', '2026-01-05T00:00:00Z'],
  ['43200', '1M', '2026-01-01T00:00:00Z'],
])('resolution %s is %s', async (resolution, timeframe, time) => {
  const result = await (await btse()).call('btse_get_ohlcv', {
    symbol: 'ETH-USDT',
    resolution,
    start: START,
    limit: 1,
  });
  expect([result.timeframe, records(result.candles)[0].time]).toEqual([timeframe, time]);
});
