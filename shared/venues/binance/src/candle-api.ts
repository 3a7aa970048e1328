import type { Endpoint } from '@marketglass/gate/api';
import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import { KEEP } from '@marketglass/store/cache';
import { readFailure } from './failures.ts';
import { fundingReply, klinesReply, marketsReply, statesAllTerms } from './replies/candle-source.ts';

const SPOT_PREFIX = '/api/v3';
const FUTURES_PREFIX = '/fapi/v1';
const spotRoute = { api: 'binance', method: 'GET' } as const;
const futuresRoute = { api: 'binance-futures', method: 'GET' } as const;
const marketList = { reply: marketsReply, keepMs: KEEP.markets, isPlausible: statesAllTerms };

/** The permission sets are most of the spot list's size. */
export const SPOT_LIST_PARAMS = { showPermissionSets: false };

// The limits a second on klines spread a long download over the minute. Without them it would spend the minute's
// weight at once, and the next call would be refused until the minute had passed.
export const spot = {
  markets: { ...spotRoute, ...marketList, path: `${SPOT_PREFIX}/exchangeInfo`, weight: 20 },
  klines: { ...spotRoute, path: `${SPOT_PREFIX}/klines`, weight: 2, perSecond: 50, reply: klinesReply },
} satisfies Record<string, Endpoint>;

export const futures = {
  markets: { ...futuresRoute, ...marketList, path: `${FUTURES_PREFIX}/exchangeInfo`, weight: 1 },
  // The weight is that of a page of 500 to 1,000 bars. Shorter pages weigh less, and we ask for no longer ones.
  klines: { ...futuresRoute, path: `${FUTURES_PREFIX}/klines`, weight: 5, perSecond: 8, reply: klinesReply },
  // This route has a limit of its own: 500 requests in five minutes.
  funding: {
    ...futuresRoute,
    path: `${FUTURES_PREFIX}/fundingRate`,
    perSecond: 2,
    reply: fundingReply,
    keepMs: KEEP.live,
  },
} satisfies Record<string, Endpoint>;

/** What all of Binance's hosts share. They sign alike, so two of ccxt's sections serve for every route. */
export const SHARED_SETTINGS = {
  name: 'Binance',
  readFailure,
  loadExchange: async () => (await import('./ccxt.ts')).binance,
  locate: ({ path, signed }) => ({ path: path.slice(1), section: [signed ? 'private' : 'public'] }),
} satisfies Partial<CcxtApi>;

export const spotApi: CcxtApi = {
  ...SHARED_SETTINGS,
  id: spotRoute.api,
  baseUrl: { variable: 'BINANCE_API_BASE_URL', default: 'https://api.binance.com' },
  endpoints: Object.values(spot),
  rateWindows: [{ weight: 6000, seconds: 60 }],
};

/** USD-M futures. */
export const futuresApi: CcxtApi = {
  ...SHARED_SETTINGS,
  id: futuresRoute.api,
  baseUrl: { variable: 'BINANCE_FUTURES_BASE_URL', default: 'https://fapi.binance.com' },
  endpoints: Object.values(futures),
  rateWindows: [{ weight: 2400, seconds: 60 }],
};
