import { baseUrlVariable } from '@marketglass/gate/base-url-variable';
import { accountsFromVariables } from '@marketglass/markets/accounts';
import type { CandleSource, Markets } from '@marketglass/markets/capabilities';
import type { Venue } from '@marketglass/markets/venue';
import { futures, futuresApi, spot, spotApi } from './api.ts';
import { candleSource } from './candles.ts';
import { listMarkets } from './markets.ts';

const apis = [spotApi, futuresApi];

/** Binance's public data for spot and USD-M futures. It takes no key. */
export const binance: Venue<Markets & CandleSource> = {
  id: 'binance',
  name: 'Binance',
  variables: apis.map(baseUrlVariable),
  apis,
  routes: {
    markets: [spot.markets, futures.markets],
    candles: [spot.markets, spot.klines, futures.markets, futures.klines, futures.funding],
  },
  accounts: accountsFromVariables({
    prefix: 'BINANCE',
    secrets: [],
    open: (_variables, runtime): Markets & CandleSource => ({
      markets: (kind) => listMarkets(runtime, kind),
      candles: candleSource(runtime),
    }),
  }),
  checks: [],
  loadSimulator: () => import('./simulator.ts'),
};
