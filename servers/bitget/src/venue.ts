import type { Runtime } from '@marketglass/core/runtime';
import { type Account, account } from '@marketglass/venue-bitget/account/account';
import { type MarketData, marketData } from '@marketglass/venue-bitget/market/market-data';
import { type CandleSources, candleSource } from './candle-sources.ts';

export type Bitget = MarketData & Account & CandleSources;

export function connectBitget(runtime: Runtime): Bitget {
  return { ...marketData(runtime), ...account(runtime), candleSource: (exchange) => candleSource(exchange, runtime) };
}
