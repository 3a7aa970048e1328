import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { baseUrlVariable } from '@marketglass/gate/base-url-variable';
import { CcxtClient } from '@marketglass/gate/ccxt-client';
import { accountsFromVariables } from '@marketglass/markets/accounts';
import type { CandleSource } from '@marketglass/markets/capabilities';
import { findListed } from '@marketglass/markets/symbols';
import type { Venue } from '@marketglass/markets/venue';
import { futures, futuresApi, SPOT_LIST_PARAMS, spot, spotApi } from './candle-api.ts';
import { candlesOf } from './market/candles.ts';

const apis = [spotApi, futuresApi];
const spotClient = perRuntime((runtime) => new CcxtClient(spotApi, runtime));
const futuresClient = perRuntime((runtime) => new CcxtClient(futuresApi, runtime));

function open(runtime: Runtime): CandleSource {
  const lists = {
    venue: 'Binance',
    spot: async () => (await spotClient(runtime).read(spot.markets, SPOT_LIST_PARAMS)).data.symbols,
    futures: async () => (await futuresClient(runtime).read(futures.markets)).data.symbols,
  };
  return {
    candles: candlesOf(
      runtime,
      (symbol, kind) => findListed(lists, symbol, kind),
      ({ market }) =>
        market === 'spot' ? { ...spot, client: spotClient(runtime) } : { ...futures, client: futuresClient(runtime) },
    ),
  };
}

/** Binance's spot and USD-M candles, for another venue's server. It reads no key and loads none of the account code. */
export const binanceCandleSource: Venue<CandleSource> = {
  id: 'binance',
  name: 'Binance',
  variables: apis.map(baseUrlVariable),
  apis,
  routes: { candles: [spot.markets, spot.klines, futures.markets, futures.klines, futures.funding] },
  accounts: accountsFromVariables({ prefix: 'BINANCE', secrets: [], open: (_variables, runtime) => open(runtime) }),
  checks: [],
  loadSimulator: () => import('./simulator/candle-routes.ts'),
};
