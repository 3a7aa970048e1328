import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { DAY, MINUTE } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import { CcxtClient } from '@marketglass/gate/ccxt-client';
import { clockOf } from '@marketglass/gate/clock';
import type { CandleFeed } from '@marketglass/markets/candles/feed';
import { readCandles } from '@marketglass/markets/candles/pager';
import { fundingBetween, mergePayments, type Payment } from '@marketglass/markets/funding';
import type { Candles } from '@marketglass/markets/model/candles';
import type { Market } from '@marketglass/markets/model/market';
import { findListed } from '@marketglass/markets/symbols';
import { binanceFunding, binanceFutures, binanceSpot } from './api.ts';

const INTERVALS = [1, 3, 5, 15, 30, 60, 120, 240, 360, 480, 720, 1440];
const MAX_ROWS = 1000;

/** Futures refuse a wider span, however few rows it holds. */
const LONGEST_FUTURES_SPAN = 200 * DAY;

const spotClient = perRuntime((runtime) => new CcxtClient(binanceSpot.api, runtime));
const futuresClient = perRuntime((runtime) => new CcxtClient(binanceFutures.api, runtime));

/** Replies start at `startTime`, and both edges are included. */
function feedOf({ symbol, market, listedAt, isTrading, delistedAt }: Market, runtime: Runtime): CandleFeed {
  const isSpot = market === 'spot';
  const client = isSpot ? spotClient(runtime) : futuresClient(runtime);
  const { klines } = isSpot ? binanceSpot : binanceFutures;
  return {
    venue: 'Binance',
    cacheKey: `${client.cacheScope} ${symbol}`,
    barLengths: INTERVALS.map((minutes) => minutes * MINUTE),
    listedAt,
    isTrading,
    delistedAt,
    routes: (barMs) => [
      {
        pageBars: isSpot ? MAX_ROWS : Math.min(MAX_ROWS, LONGEST_FUTURES_SPAN / barMs),
        fetch: ({ start, end, bars }) =>
          client.read(klines, {
            symbol,
            interval: timeframeOf(barMs).name,
            startTime: start,
            endTime: end - 1,
            limit: bars,
          }),
      },
    ],
  };
}

async function readPayments(symbol: string, start: number, end: number, runtime: Runtime): Promise<Payment[]> {
  let payments: Payment[] = [];
  // A start of 0 would be read as none, which gives the latest page.
  for (let from = Math.max(1, start); from <= end; ) {
    const { data } = await futuresClient(runtime).read(binanceFunding, { symbol, startTime: from, limit: MAX_ROWS });
    payments = mergePayments(payments, data);
    const next = (payments.at(-1)?.time ?? -Infinity) + MINUTE;
    if (next <= from) break;
    from = next;
  }
  return payments;
}

/** Spot and USD-M futures. */
export function binanceCandles(runtime: Runtime): Candles<Market> {
  const clock = clockOf(runtime, binanceSpot.api.name);
  const lists = {
    venue: 'Binance',
    // The permission sets are most of the list's size.
    spot: async () => (await spotClient(runtime).read(binanceSpot.markets, { showPermissionSets: false })).data.symbols,
    futures: async () => (await futuresClient(runtime).read(binanceFutures.markets)).data.symbols,
  };
  return {
    findMarket: (symbol, kind) => findListed(lists, symbol, kind),
    now: () => clock.now(),
    candles: async (market, range) => readCandles(feedOf(market, runtime), range, runtime),
    fundingHistory: async ({ symbol }, start, end) =>
      fundingBetween(await readPayments(symbol, start, end, runtime), start, end, clock.now()),
  };
}
