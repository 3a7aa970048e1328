import { bitgetApi } from '@marketglass/candles/sources/bitget/api';
import { BITGET_REFERENCE_PRICE_ENDPOINTS, type PriceKind } from '@marketglass/candles/sources/bitget/feed';
import { BITGET_SOURCE_ENDPOINTS, bitgetCandles } from '@marketglass/candles/sources/bitget/source';
import { type CandleSources, candleSource } from '@marketglass/candles/sources/exchanges';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { CcxtClient } from '@marketglass/exchange/ccxt-client';
import type { Candles } from '@marketglass/exchange/model/candles';

export interface Bitget extends CandleSources {
  candlesOf(price: PriceKind): Candles;
}

const publicApi = bitgetApi([...BITGET_SOURCE_ENDPOINTS, ...BITGET_REFERENCE_PRICE_ENDPOINTS]);
const publicClient = perRuntime((runtime) => new CcxtClient(publicApi, runtime));

export function connectBitget(runtime: Runtime): Bitget {
  return {
    candleSource: (exchange) => candleSource(exchange, runtime),
    candlesOf: (price) => bitgetCandles(publicClient(runtime), runtime, price),
  };
}
