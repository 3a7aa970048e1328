import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { CcxtClient } from '@marketglass/gate/ccxt-client';
import type { MarketQuery } from '@marketglass/markets/capabilities';
import type { MarketKind } from '@marketglass/markets/model/market';
import { api } from '../api.ts';
import { findMarket } from './by-symbol.ts';
import type { PriceKind } from './candle-feed.ts';
import { candleSource } from './candles.ts';
import { readFundingHistory, readFundingRates } from './funding.ts';
import { listMarkets } from './market-lists.ts';
import { readOrderBook } from './order-book.ts';
import { type RatioQuery, readLongShort, readOpenInterest } from './positioning.ts';
import { readTickers, type TickerFilter } from './tickers.ts';
import { readRecentTrades } from './trades.ts';

/** This client holds no key, so market data is the same whoever asks. */
export const publicClient = perRuntime((runtime) => new CcxtClient(api, runtime));

/** The reads that need no key. The client is made on first use, since making it refuses a bad base URL. */
export function marketData(runtime: Runtime) {
  const client = () => publicClient(runtime);
  const find = ({ symbol, market }: MarketQuery) => findMarket(client(), symbol, market);
  return {
    markets: (kind?: MarketKind) => listMarkets(client(), kind),
    tickers: (filter: TickerFilter) => readTickers(client(), filter),
    orderBook: async (query: MarketQuery, depth: number) => readOrderBook(client(), await find(query), depth),
    trades: async (query: MarketQuery, count: number) => readRecentTrades(client(), await find(query), count),
    candles: candleSource(runtime, client, 'last'),
    candlesOf: (price: PriceKind) => candleSource(runtime, client, price),
    fundingRates: (symbols?: readonly string[]) => readFundingRates(client(), symbols),
    fundingHistory: async ({ symbol, ...span }: { symbol: string; start?: number; end?: number }) =>
      readFundingHistory(client(), runtime, await find({ symbol, market: 'futures' }), span),
    openInterest: (symbols: readonly string[]) => readOpenInterest(client(), symbols),
    async longShortRatios(symbol: string, query: RatioQuery) {
      const market = await find({ symbol, market: 'futures' });
      return { symbol: market.symbol, ...(await readLongShort(client(), market, query)) };
    },
  };
}
