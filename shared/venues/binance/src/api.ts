import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { perRuntime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import type { Endpoint } from '@marketglass/gate/api';
import { type CcxtApi, CcxtClient } from '@marketglass/gate/ccxt-client';
import type { Reply } from '@marketglass/gate/reply';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import { fundingReply, klinesReply, marketsReply } from './replies.ts';

const refusal = z.object({ code: z.number().negative(), msg: z.string() });
const MEANINGS: Record<number, ErrorCode> = { [-1003]: 'rate_limited', [-1121]: 'not_found', [-1122]: 'not_found' };

function readFailure({ json, status }: Reply): CodedError | undefined {
  const { data: body } = refusal.safeParse(json);
  const code = body && (MEANINGS[body.code] ?? (status === 200 ? 'bad_reply' : undefined));
  return code && new CodedError(code, `Binance refused the request: ${quote(body?.msg)} (code ${body?.code}).`);
}

const SPOT_PREFIX = '/api/v3';
const FUTURES_PREFIX = '/fapi/v1';
const spotRoute = { api: 'binance', method: 'GET' } as const;
const futuresRoute = { api: 'binance-futures', method: 'GET' } as const;
const marketList = { reply: marketsReply, keepMs: KEEP.markets };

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

/** What the two APIs share. `section` is ccxt's name for the public routes under `prefix`. */
function sharedSettings(
  prefix: string,
  section: string,
): Omit<CcxtApi, 'id' | 'baseUrl' | 'endpoints' | 'rateWindows'> {
  return {
    name: 'Binance',
    readFailure,
    loadExchange: async () => (await import('./ccxt.ts')).binance,
    locate: ({ path }) => ({ path: path.slice(prefix.length + 1), section: [section] }),
    urls: (baseUrl) => ({ [section]: baseUrl + prefix }),
  };
}

export const spotApi: CcxtApi = {
  ...sharedSettings(SPOT_PREFIX, 'public'),
  id: spotRoute.api,
  baseUrl: { variable: 'BINANCE_API_BASE_URL', default: 'https://api.binance.com' },
  endpoints: Object.values(spot),
  rateWindows: [{ weight: 6000, seconds: 60 }],
};

/** USD-M futures. */
export const futuresApi: CcxtApi = {
  ...sharedSettings(FUTURES_PREFIX, 'fapiPublic'),
  id: futuresRoute.api,
  baseUrl: { variable: 'BINANCE_FUTURES_BASE_URL', default: 'https://fapi.binance.com' },
  endpoints: Object.values(futures),
  rateWindows: [{ weight: 2400, seconds: 60 }],
};

export const spotClient = perRuntime((runtime) => new CcxtClient(spotApi, runtime));
export const futuresClient = perRuntime((runtime) => new CcxtClient(futuresApi, runtime));
