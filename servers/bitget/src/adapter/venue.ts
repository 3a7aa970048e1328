import { type CandleSources, candleSource } from '@marketglass/candles/sources/exchanges';
import type { Runtime } from '@marketglass/core/runtime';
import { type Account, account } from './account/account.ts';
import { type MarketData, marketData } from './market/market-data.ts';

export type Bitget = MarketData & Account & CandleSources;

export function connectBitget(runtime: Runtime): Bitget {
  return { ...marketData(runtime), ...account(runtime), candleSource: (exchange) => candleSource(exchange, runtime) };
}
