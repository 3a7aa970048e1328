import type { Runtime } from '@marketglass/core/runtime';
import { readCandles } from '@marketglass/exchange/candles/pager';
import type { VenueClient } from '@marketglass/exchange/client';
import type { Candles } from '@marketglass/exchange/model/candles';
import { fundingBetween } from '../funding.ts';
import { findListed } from '../symbols.ts';
import { BITGET_CANDLE_ENDPOINTS, bitgetFeed, type PriceKind } from './feed.ts';
import { BITGET_FUNDING_ENDPOINTS, readBitgetPayments } from './funding.ts';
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
