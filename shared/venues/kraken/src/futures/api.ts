import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { MINUTE } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import type { Reply } from '@marketglass/gate/reply';
import { isUneven } from '@marketglass/gate/rows';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import * as replies from './replies.ts';

const V3 = '/derivatives/api/v3';

function publicRoute<Data>(path: string, reply: z.ZodType<Data>, keepMs?: number): Endpoint<Data> {
  return { api: 'kraken-futures', method: 'GET', path, reply, keepMs };
}

function privateRoute<Data>(path: string, reply: z.ZodType<Data>): Endpoint<Data> {
  return { ...publicRoute(path, reply, KEEP.live), signed: true, secretFields: ['APIKey', 'Authent'], weight: 2 };
}

export const instruments: Endpoint<z.output<typeof replies.instrumentsReply>> = {
  ...publicRoute(`${V3}/instruments`, replies.instrumentsReply, KEEP.markets),
  isPlausible({ rows }) {
    const contracts = rows.filter((row) => row !== null);
    return !isUneven(contracts, 'tickSize', 'contractValueTradePrecision', 'openingDate', 'marginLevels');
  },
};
export const tickers = publicRoute(`${V3}/tickers`, replies.tickersReply, KEEP.live);
export const candles = publicRoute('/api/charts/v1/{price_type}/{symbol}/{interval}', replies.candlesReply);
export const funding = publicRoute('/derivatives/api/v4/historicalfundingrates', replies.fundingReply, MINUTE);

export const keyInfo = privateRoute('/api/auth/v1/api-keys/v3/check', replies.keyReply);
export const wallets = privateRoute(`${V3}/accounts`, replies.walletsReply);
export const positions = privateRoute(`${V3}/openpositions`, replies.positionsReply);
export const orders = privateRoute(`${V3}/openorders`, replies.ordersReply);
/** This is the weight of a request with `lastFillTime`. */
export const fills = { ...privateRoute(`${V3}/fills`, replies.fillsReply), weight: 25 };
export const accountLog = {
  ...privateRoute('/api/history/v3/account-log', replies.logReply),
  api: 'kraken-futures-history',
  weight: 3,
};

/** What ccxt must be told to sign the key check, a route that it does not know. */
export const SIGNING_OPTIONS = {
  access: { auth: { GET: { 'api-keys/v3/check': 'private' } } },
  versions: { auth: { GET: { 'api-keys/v3/check': 'v1' } } },
};

/** The key is good, but its Futures account is not in use. */
export class InactiveAccount extends CodedError {}

const MEANINGS = new Map<string, [code: ErrorCode, advice: string]>([
  ['authenticationError', ['auth', 'Check the Futures key and its secret. A spot key does not work here.']],
  ['apiLimitExceeded', ['rate_limited', 'Wait before trying again.']],
  ['invalidArgument', ['invalid_input', 'Check the arguments.']],
  ['marketUnavailable', ['venue_unavailable', 'Try again shortly.']],
  ['Server Error', ['venue_unavailable', 'Try again shortly.']],
  ['Unavailable', ['venue_unavailable', 'Try again shortly.']],
]);

const refusal = z.object({ result: z.literal('error'), error: z.string().default('no reason given') });

function readFailure({ json, status }: Reply): CodedError | undefined {
  const reason = refusal.safeParse(json).data?.error;
  if (reason === undefined) return undefined;
  if (reason === 'accountInactive') return new InactiveAccount('not_found', 'Kraken says that Futures is inactive.');
  const meaning = MEANINGS.get(reason);
  if (!meaning && status !== 200) return undefined;
  const [code, advice] = meaning ?? ['bad_reply', 'Try again.'];
  return new CodedError(code, `Kraken Futures refused the request: ${quote(reason)}. ${advice}`);
}

export const futuresApi: CcxtApi = {
  id: 'kraken-futures',
  name: 'Kraken Futures',
  baseUrl: { variable: 'KRAKEN_FUTURES_API_BASE_URL', default: 'https://futures.kraken.com' },
  endpoints: [instruments, tickers, candles, funding, keyInfo, wallets, positions, orders, fills],
  // The limit is 500 in 10 seconds. Half of each keeps a wait short enough for a call to sit out.
  rateWindows: [{ weight: 250, seconds: 5 }],
  readFailure,
  loadExchange: async () => (await import('../ccxt.ts')).krakenfutures,
  locate({ path, signed }) {
    const service = /^\/api\/(\w+)/.exec(path)?.[1];
    return { path: path.replace(/^.*?\/v\d\//, ''), section: [service ?? (signed ? 'private' : 'public')] };
  },
  urls: (baseUrl) => ({
    public: `${baseUrl}/derivatives/api/`,
    private: `${baseUrl}/derivatives/api/`,
    charts: `${baseUrl}/api/charts/`,
    history: `${baseUrl}/api/history/`,
    auth: `${baseUrl}/api/auth/`,
  }),
};

/** The account log has a limit of its own. */
export const historyApi: CcxtApi = {
  ...futuresApi,
  id: accountLog.api,
  endpoints: [accountLog],
  rateWindows: [{ weight: 100, seconds: 600 }],
};
