import { DEFAULT_TIMING } from '@marketglass/core/runtime';
import { Settings } from '@marketglass/core/settings';
import { CcxtClient } from '@marketglass/gate/ccxt-client';
import { sendingThrough } from '@marketglass/testing/ccxt-through-gate';
import { expect, test, vi } from 'vitest';
import { api } from '../src/api.ts';

const SPOT = {
  id: 'BTCUSDT',
  symbol: 'BTC/USDT',
  base: 'BTC',
  quote: 'USDT',
  type: 'spot',
  spot: true,
  precision: { amount: 0.001, price: 0.1 },
};

test.each([false, true])(
  "ccxt's createOrder and cancelOrder are stopped with nothing sent (unified: %s)",
  async (uta) => {
    const simulatedVenue = vi.fn();
    const runtime = { settings: new Settings({}), timing: DEFAULT_TIMING, demo: true, simulatedVenue };
    const exchange = new (await api.loadExchange())({
      ...sendingThrough(new CcxtClient(api, runtime)),
      apiKey: 'a-key-1',
      secret: 'a-secret',
      password: 'a-phrase',
      options: { uta },
    });
    exchange.setMarkets([SPOT]);
    for (const write of [
      (ccxt) => ccxt.createOrder('BTC/USDT', 'limit', 'buy', 1, 100),
      (ccxt) => ccxt.cancelOrder('1', 'BTC/USDT'),
    ]) {
      await expect(write(exchange)).rejects.toMatchObject({ code: 'policy_denied' });
    }
    expect(simulatedVenue).not.toHaveBeenCalled();
  },
);
