import type { Simulator } from '@marketglass/core/runtime';
import { DAY } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { COINS } from '@marketglass/markets/simulation/coins';
import type { SimulatedAsset } from '@marketglass/markets/simulation/prices';
import {
  LISTED_AT,
  numberIn,
  type SimulatedRoutes,
  simulatedBars,
  simulatedPayments,
} from '@marketglass/markets/simulation/series';

export const ASSETS = Object.values(COINS);
const INTERVALS = '1m 3m 5m 15m 30m 1h 2h 4h 6h 8h 12h 1d'.split(' ');

/** The delivery date that Binance gives a perpetual, in the year 2100. */
export const NEVER_DUE = 4133404800000;

export const refusal = (code: number, msg: string, status = 400) => Response.json({ code, msg }, { status });

function onAsset(handle: (asset: SimulatedAsset, query: URLSearchParams) => Response) {
  return (query: URLSearchParams) => {
    const asset = ASSETS.find(({ name }) => `${name}USDT` === query.get('symbol'));
    return asset ? handle(asset, query) : refusal(-1121, 'Invalid symbol.');
  };
}

function exchangeInfo(contract: object) {
  const row = ({ name }: SimulatedAsset) => ({
    symbol: `${name}USDT`,
    baseAsset: name,
    quoteAsset: 'USDT',
    status: 'TRADING',
    ...contract,
  });
  return () => Response.json({ timezone: 'UTC', serverTime: Date.now(), symbols: ASSETS.map(row) });
}

function klines(maxRows: number, maxSpan: number) {
  return onAsset((asset, query) => {
    const interval = query.get('interval') ?? '';
    if (!INTERVALS.includes(interval)) return refusal(-1120, 'Invalid interval.');
    const barMs = parseTimeframe(interval).ms;
    const from = numberIn(query, 'startTime', 0);
    const to = numberIn(query, 'endTime', Date.now());
    if (from > 0 && query.has('endTime') && to - from > maxSpan) {
      return refusal(-4088, 'Maximum time interval is 200 days.');
    }
    const limit = Math.min(maxRows, numberIn(query, 'limit', 500));
    const bars = simulatedBars(asset, { barMs, from, to, limit, keep: query.has('startTime') ? 'oldest' : 'newest' });
    const rows = bars.map(([time, open, high, low, close, volume]) => {
      const figures = [open, high, low, close, volume].map(String);
      return [time, ...figures, time + barMs - 1, (volume * close).toFixed(2)];
    });
    return Response.json(rows);
  });
}

const fundingRate = onAsset((asset, query) => {
  const limit = Math.min(1000, numberIn(query, 'limit', 100));
  const from = numberIn(query, 'startTime', 0);
  const payments = simulatedPayments(asset, from);
  const page = from > 0 ? payments.slice(0, limit) : payments.slice(-limit);
  return Response.json(page.map(({ time, rate }) => ({ fundingTime: time + 3, fundingRate: rate.toFixed(8) })));
});

export const CANDLE_ROUTES = {
  '/api/v3/exchangeInfo': exchangeInfo({}),
  '/api/v3/klines': klines(1000, Infinity),
  '/fapi/v1/exchangeInfo': exchangeInfo({
    contractType: 'PERPETUAL',
    marginAsset: 'USDT',
    onboardDate: LISTED_AT,
    deliveryDate: NEVER_DUE,
  }),
  '/fapi/v1/klines': klines(1500, 200 * DAY),
  '/fapi/v1/fundingRate': fundingRate,
} satisfies SimulatedRoutes;

/** Serves Binance's spot and USD-M market lists, candles and funding history. */
export function createSimulator(): Simulator {
  const routes: SimulatedRoutes = CANDLE_ROUTES;
  return {
    environment: {},
    venue(request) {
      const { pathname, searchParams } = new URL(request.url);
      return routes[pathname]?.(searchParams) ?? new Response('Not Found', { status: 404 });
    },
  };
}
