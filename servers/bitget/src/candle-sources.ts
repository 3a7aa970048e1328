import { invalidInput } from '@marketglass/core/errors';
import type { Route } from '@marketglass/core/route';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { CcxtClient } from '@marketglass/gate/ccxt-client';
import type { Candles } from '@marketglass/markets/model/candles';
import { binanceFutures, binanceSpot } from '@marketglass/venue-binance/api';
import { binanceCandles } from '@marketglass/venue-binance/source';
import { bitgetApi } from '@marketglass/venue-bitget/api';
import { BITGET_SOURCE_ENDPOINTS, bitgetCandles } from '@marketglass/venue-bitget/market/candles';
import { btseCandles } from '@marketglass/venue-btse/candles';
import { btsePublicApi } from '@marketglass/venue-btse/public-api';

export const EXCHANGES = ['bitget', 'binance', 'btse'] as const;

/** What a server offers to tools that can take their candles from any exchange. */
export interface CandleSources {
  candleSource(exchange: string): Candles;
}

const bitgetPublicApi = bitgetApi(BITGET_SOURCE_ENDPOINTS);
const APIS = [bitgetPublicApi, binanceSpot.api, binanceFutures.api, btsePublicApi];

/** Every route that a source can reach: market lists, candles and funding history. */
export const CANDLE_SOURCE_ROUTES: readonly Route[] = APIS.flatMap((api) => api.endpoints);

export const CANDLE_SOURCE_VARIABLES = APIS.map(({ name, baseUrl }) => ({
  name: baseUrl.variable,
  description: `${name}'s address; ${baseUrl.default} by default`,
}));

const SOURCES: Record<(typeof EXCHANGES)[number], (runtime: Runtime) => Candles> = {
  bitget: perRuntime((runtime) => bitgetCandles(new CcxtClient(bitgetPublicApi, runtime), runtime)),
  binance: binanceCandles,
  btse: perRuntime((runtime) => btseCandles(new CcxtClient(btsePublicApi, runtime), runtime)),
};

/** An exchange's public candles and funding history. No key is ever sent. */
export function candleSource(exchange: string, runtime: Runtime): Candles {
  const name = EXCHANGES.find((known) => known === exchange.trim().toLowerCase());
  if (name) return SOURCES[name](runtime);
  const advice = `Use one of ${EXCHANGES.join(', ')}, or pass candles from anywhere as ohlcv_json.`;
  throw invalidInput(`Candles cannot be fetched from ${quote(exchange, 40)}. ${advice}`);
}
