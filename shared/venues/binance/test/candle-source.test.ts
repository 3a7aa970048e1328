import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { holdsSecret } from '@marketglass/core/secrets';
import { Settings } from '@marketglass/core/settings';
import { HOUR } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { expect, test } from 'vitest';
import { futures } from '../src/candle-api.ts';
import { binanceCandleSource as binance } from '../src/candle-source.ts';
import { createSimulator } from '../src/simulator/candle-routes.ts';

function connect(env = {}) {
  const { venue } = createSimulator();
  const requests = [];
  const simulatedVenue = (request) => {
    requests.push(new URL(request.url));
    return venue(request);
  };
  const runtime = { settings: new Settings(env), timing: DEFAULT_TIMING, demo: true, simulatedVenue };
  return { account: binance.accounts(runtime).get(), requests };
}

test('finds spot and futures on their own hosts, with the settle asset of each', async () => {
  const { account, requests } = connect();
  const found = [await account.candles.findMarket('BTCUSDT'), await account.candles.findMarket('BTCUSDT', 'futures')];
  expect(found).toMatchObject([
    { market: 'spot', base: 'BTC', quote: 'USDT', settle: null, contractSize: 1 },
    { market: 'perpetual', base: 'BTC', quote: 'USDT', settle: 'USDT', contractSize: 1 },
  ]);
  expect(requests.map(({ host }) => host).sort()).toEqual(['api.binance.com', 'fapi.binance.com']);
});

test('reads no key, has no signed route, and sends none when one is set', async () => {
  const { account, requests } = connect({ BINANCE_API_KEY: 'a-real-key', BINANCE_API_SECRET_FILE: '/no/such/file' });
  await account.candles.findMarket('BTC/USDT:USDT');
  expect(requests.map(({ href }) => href)).toEqual(['https://fapi.binance.com/fapi/v1/exchangeInfo']);
  expect(holdsSecret('a-real-key')).toBe(false);
  expect(binance.variables.map(({ name }) => name)).toEqual(['BINANCE_API_BASE_URL', 'BINANCE_FUTURES_BASE_URL']);
  expect(binance.apis.flatMap(({ endpoints }) => endpoints).filter(({ signed }) => signed)).toEqual([]);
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
