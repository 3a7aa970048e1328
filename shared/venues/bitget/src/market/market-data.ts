import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { CcxtClient } from '@marketglass/gate/ccxt-client';
import { epochMs } from '@marketglass/gate/reply-fields';
import type { MarketKind } from '@marketglass/markets/model/market';
import { z } from 'zod';
import { bitgetApi, bitgetEndpoint } from '../api.ts';
import { findMarket } from './by-symbol.ts';
import { BITGET_REFERENCE_PRICE_ENDPOINTS, type PriceKind } from './candle-feed.ts';
import { BITGET_SOURCE_ENDPOINTS, bitgetCandles } from './candles.ts';
import { FUNDING_RATE_ENDPOINTS, readFundingHistory, readFundingRates } from './funding.ts';
import type { BitgetMarket } from './markets.ts';
import { ORDER_BOOK_ENDPOINTS, readOrderBook } from './order-book.ts';
import {
  OPEN_INTEREST_ENDPOINTS,
  RATIO_ENDPOINTS,
  type RatioQuery,
  readLongShort,
  readOpenInterest,
} from './positioning.ts';
import { searchMarkets } from './search.ts';
import { readTickers, TICKER_ENDPOINTS } from './tickers.ts';
import { readRecentTrades, TRADE_ENDPOINTS } from './trades.ts';

export const serverTime = bitgetEndpoint(
  'v2/public/time',
  z.object({ serverTime: epochMs }).transform((data) => data.serverTime),
);

const publicApi = bitgetApi([
  serverTime,
  ...FUNDING_RATE_ENDPOINTS,
  ...BITGET_SOURCE_ENDPOINTS,
  ...BITGET_REFERENCE_PRICE_ENDPOINTS,
  ...TICKER_ENDPOINTS,
  ...ORDER_BOOK_ENDPOINTS,
  ...TRADE_ENDPOINTS,
  ...OPEN_INTEREST_ENDPOINTS,
  ...Object.values(RATIO_ENDPOINTS),
]);

/** It holds no key, so market data is the same whoever asks. */
export const publicClient = perRuntime((runtime) => new CcxtClient(publicApi, runtime));

export function marketData(runtime: Runtime) {
  const client = () => publicClient(runtime);
  return {
    now: () => client().clock.now(),
    serverTime: () => client().read(serverTime),
    findMarket: (symbol: string, kind?: MarketKind) => findMarket(client(), symbol, kind),
    searchMarkets: (query?: string, kind?: MarketKind) => searchMarkets(client(), query, kind),
    candlesOf: (price: PriceKind) => bitgetCandles(client(), runtime, price),
    tickersOf: (symbols?: string[], kind?: MarketKind) => readTickers(client(), symbols, kind),
    orderBookOf: (market: BitgetMarket, depth: number) => readOrderBook(client(), market, depth),
    tradesOf: (market: BitgetMarket, count: number) => readRecentTrades(client(), market, count),
    fundingRates: (symbols?: string[]) => readFundingRates(client(), symbols),
    fundingHistory: (market: BitgetMarket, range: { start: number; end: number }) =>
      readFundingHistory(client(), runtime, market, range),
    openInterest: (symbols: string[]) => readOpenInterest(client(), symbols),
    longShort: (market: BitgetMarket, query: RatioQuery) => readLongShort(client(), market, query),
  };
}

export type MarketData = ReturnType<typeof marketData>;
