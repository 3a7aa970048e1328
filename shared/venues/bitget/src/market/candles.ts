import type { Runtime } from '@marketglass/core/runtime';
import type { VenueClient } from '@marketglass/gate/client';
import { readCandles } from '@marketglass/markets/candles/pager';
import { fundingBetween } from '@marketglass/markets/funding';
import type { Candles } from '@marketglass/markets/model/candles';
import { findListed } from '@marketglass/markets/symbols';
import { BITGET_CANDLE_ENDPOINTS, bitgetFeed, type PriceKind } from './candle-feed.ts';
import { BITGET_FUNDING_ENDPOINTS, readBitgetPayments } from './funding-payments.ts';
import { BITGET_MARKET_ENDPOINTS, type BitgetMarket, bitgetMarkets } from './markets.ts';

export const BITGET_SOURCE_ENDPOINTS = [
  ...BITGET_MARKET_ENDPOINTS,
  ...BITGET_CANDLE_ENDPOINTS,
  ...BITGET_FUNDING_ENDPOINTS,
];

/** Reads with no key, so the bars are the same for classic and unified accounts. */
export function bitgetCandles(client: VenueClient, runtime: Runtime, price: PriceKind = 'last'): Candles<BitgetMarket> {
  return {
    findMarket: (symbol, kind) =>
      findListed(bitgetMarkets(client), symbol, kind ?? (price === 'last' ? undefined : 'futures')),
    now: () => client.clock.now(),
    candles: async (market, range) => readCandles(bitgetFeed(client, market, price), range, runtime),
    fundingHistory: async (market, start, end) =>
      fundingBetween(await readBitgetPayments(client, runtime, market, { start, end }), start, end, client.clock.now()),
  };
}
