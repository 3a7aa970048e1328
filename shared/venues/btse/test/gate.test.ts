import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { CcxtClient } from '@marketglass/gate/ccxt-client';
import { sendingThrough } from '@marketglass/testing/ccxt-through-gate';
import { expect, test } from 'vitest';
import { liveApi } from '../src/api.ts';
import { createSimulator } from '../src/simulator/index.ts';

test.each([
  ['createOrder on spot', (ccxt) => ccxt.createOrder('BTC/USDT', 'limit', 'buy', 1, 100)],
  ['createOrder on futures', (ccxt) => ccxt.createOrder('BTC/USDT:USDT', 'limit', 'buy', 1, 100)],
  ['cancelOrder on spot', (ccxt) => ccxt.cancelOrder('a', 'BTC/USDT')],
  ['cancelOrder on futures', (ccxt) => ccxt.cancelOrder('a', 'BTC/USDT:USDT')],
  ['POST to the path of a read', (ccxt) => ccxt.privatePostFuturesApiV23Order({ symbol: 'BTC-PERP' })],
  ['DELETE to the path of a read', (ccxt) => ccxt.privateDeleteSpotApiV33Order({ symbol: 'BTC-USDT' })],
])("the gate stops ccxt's %s with nothing sent", async (_name, write) => {
  const { environment, venue } = createSimulator();
  const sent = [];
  const simulatedVenue = (request) => {
    sent.push(request.url);
    return venue(request);
  };
  const runtime = { settings: new Settings({}), timing: DEFAULT_TIMING, demo: true, simulatedVenue };
  const exchange = new (await liveApi.loadExchange())({
    ...sendingThrough(new CcxtClient(liveApi, runtime)),
    apiKey: environment.BTSE_API_KEY,
    secret: environment.BTSE_API_SECRET,
  });
  await exchange.loadMarkets();
  expect(sent.splice(0)).toEqual([`https://api.btse.com/public-api/market/v1/markets`]);
  await expect(write(exchange)).rejects.toMatchObject({ code: 'policy_denied' });
  expect(sent).toEqual([]);
});
