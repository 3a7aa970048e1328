import type { Runtime } from '@marketglass/core/runtime';
import type { VenueClient } from '@marketglass/gate/client';
import { readCandles } from '@marketglass/markets/candles/pager';
import { fundingBetween } from '@marketglass/markets/funding';
import type { Candles } from '@marketglass/markets/model/candles';
import { findMarket } from './by-symbol.ts';
import { candleFeed, type PriceKind } from './candle-feed.ts';
import { readPayments } from './funding-payments.ts';
import type { BitgetMarket } from './markets.ts';

/** Candles are read with no key, so they are the same for classic and unified accounts. */
export function candleSource(runtime: Runtime, client: () => VenueClient, price: PriceKind): Candles<BitgetMarket> {
  const now = () => client().clock.now();
  return {
    findMarket: (symbol, kind) => findMarket(client(), symbol, kind ?? (price === 'last' ? undefined : 'futures')),
    now,
    candles: async (market, range) => readCandles(candleFeed(client(), market, price), range, runtime),
    fundingHistory: async (market, start, end) =>
      fundingBetween(await readPayments(client(), runtime, market, { start, end }), start, end, now()),
  };
}
