import type { Runtime } from '@marketglass/core/runtime';
import { DAY, MINUTE } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import { clockOf } from '@marketglass/gate/clock';
import type { CandleFeed } from '@marketglass/markets/candles/feed';
import { readCandles } from '@marketglass/markets/candles/pager';
import { fundingBetween, mergePayments, type Payment } from '@marketglass/markets/funding';
import type { Candles } from '@marketglass/markets/model/candles';
import type { Market } from '@marketglass/markets/model/market';
import { futures, futuresClient, spot, spotApi, spotClient } from './api.ts';
import { findMarket } from './markets.ts';

const INTERVAL_MINUTES = [1, 3, 5, 15, 30, 60, 120, 240, 360, 480, 720, 1440];
const MAX_ROWS = 1000;

/** The futures route refuses a wider span, however few rows it holds. */
const MAX_FUTURES_SPAN = 200 * DAY;

/** Binance sends the oldest bars from `startTime` on, and includes both ends of the range. */
function feedOf({ symbol, market, listedAt, isTrading, delistedAt }: Market, runtime: Runtime): CandleFeed {
  const isSpot = market === 'spot';
  const client = isSpot ? spotClient(runtime) : futuresClient(runtime);
  const { klines } = isSpot ? spot : futures;
  return {
    venue: 'Binance',
    cacheKey: `${client.cacheScope} ${symbol}`,
    barLengths: INTERVAL_MINUTES.map((minutes) => minutes * MINUTE),
    listedAt,
    isTrading,
    delistedAt,
    routes: (barMs) => [
      {
        pageBars: isSpot ? MAX_ROWS : Math.min(MAX_ROWS, MAX_FUTURES_SPAN / barMs),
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
  // Binance reads a start of 0 as no start, and would send the latest page.
  for (let from = Math.max(1, start); from <= end; ) {
    const { data } = await futuresClient(runtime).read(futures.funding, { symbol, startTime: from, limit: MAX_ROWS });
    payments = mergePayments(payments, data);
    const next = (payments.at(-1)?.time ?? -Infinity) + MINUTE;
    if (next <= from) break;
    from = next;
  }
  return payments;
}

export function candleSource(runtime: Runtime): Candles<Market> {
  const clock = clockOf(runtime, spotApi.name);
  return {
    findMarket: (symbol, kind) => findMarket(runtime, symbol, kind),
    now: () => clock.now(),
    candles: async (market, range) => readCandles(feedOf(market, runtime), range, runtime),
    fundingHistory: async ({ symbol }, start, end) =>
      fundingBetween(await readPayments(symbol, start, end, runtime), start, end, clock.now()),
  };
}
