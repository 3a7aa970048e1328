import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { HOUR } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { expect, test } from 'vitest';
import { futures } from './api.ts';
import { binance } from './index.ts';
import { createSimulator } from './simulator.ts';

function connect() {
  const { venue } = createSimulator();
  const requests = [];
  const simulatedVenue = (request) => {
    requests.push(new URL(request.url));
    return venue(request);
  };
  const runtime = { settings: new Settings({}), timing: DEFAULT_TIMING, demo: true, simulatedVenue };
  return { account: binance.accounts(runtime).get(), requests };
}

test('lists spot and futures from their own hosts, with the settle asset of each', async () => {
  const { account, requests } = connect();
  const { items, complete } = await account.markets();
  expect(complete).toBe(true);
  expect(items.filter(({ symbol }) => symbol === 'BTCUSDT')).toMatchObject([
    { market: 'spot', base: 'BTC', quote: 'USDT', settle: null, contractSize: 1 },
    { market: 'perpetual', base: 'BTC', quote: 'USDT', settle: 'USDT', contractSize: 1 },
  ]);
  expect(requests.map(({ host }) => host).sort()).toEqual(['api.binance.com', 'fapi.binance.com']);
});

test('asks for no futures page that weighs more than the route declares', async () => {
  const { account, requests } = connect();
  const market = await account.candles.findMarket('BTC/USDT:USDT');
  const start = Date.UTC(2024, 0, 1);
  const range = { timeframe: parseTimeframe('1h'), start, end: start + 2500 * HOUR };
  expect((await account.candles.candles(market, range)).candles).toHaveLength(2500);
  const limits = requests.flatMap(({ searchParams }) => searchParams.getAll('limit').map(Number));
  // Binance charges 5 for a limit of up to 1,000, and 10 above it.
  expect(Math.max(...limits) > 1000 ? 10 : 5).toBe(futures.klines.weight);
});
