import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { MINUTE, SECOND } from '@marketglass/core/time';
import type { Endpoint } from '@marketglass/gate/api';
import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import type { Reply } from '@marketglass/gate/reply';
import { KEEP } from '@marketglass/store/cache';
import { z } from 'zod';
import * as replies from './replies.ts';

const BROKERAGE = '/api/v3/brokerage';

function publicRoute<Data>(path: string, reply: z.ZodType<Data>, keepMs?: number): Endpoint<Data> {
  return { api: 'coinbase-public', method: 'GET', path, reply, keepMs };
}

function privateRoute<Data>(path: string, reply: z.ZodType<Data>, keepMs?: number): Endpoint<Data> {
  return { api: 'coinbase', method: 'GET', path, signed: true, secretFields: ['Authorization'], reply, keepMs };
}

export const products = publicRoute(`${BROKERAGE}/market/products`, replies.productsReply, KEEP.live);
export const candles = publicRoute(`${BROKERAGE}/market/products/{product_id}/candles`, replies.candlesReply);

export const keyInfo = privateRoute(`${BROKERAGE}/key_permissions`, replies.keyReply, MINUTE);
export const accounts = privateRoute(`${BROKERAGE}/accounts`, replies.accountsReply);
export const futuresBalance = privateRoute(`${BROKERAGE}/cfm/balance_summary`, replies.futuresBalanceReply);
export const positions = privateRoute(`${BROKERAGE}/cfm/positions`, replies.positionsReply);
export const orders = privateRoute(`${BROKERAGE}/orders/historical/batch`, replies.ordersReply);
export const fills = privateRoute(`${BROKERAGE}/orders/historical/fills`, replies.fillsReply);
export const wallets = privateRoute('/v2/accounts', replies.walletsReply);
export const transactions = privateRoute('/v2/accounts/{account_id}/transactions', replies.transactionsReply);

export class PermissionDenied extends CodedError {}
class RefusedWhileClocksDiffer extends CodedError {}

/** The Date header counts whole seconds, and a reply takes time to arrive. */
const MAX_CLOCK_DIFFERENCE_MS = 3 * SECOND;
const CHECK_KEY = "Check the key's name, its private key and its allowed IP addresses.";

const denial = z.object({ error: z.literal('PERMISSION_DENIED'), message: z.string().optional() });

function readFailure({ status, json, text, headers, asOf }: Reply): CodedError | undefined {
  if (status === 401) {
    // A wrong key and a wrong time get the same reply, so only its Date header tells them apart.
    const clocksDiffer = Math.abs(Date.parse(headers.get('date') ?? '') - asOf) > MAX_CLOCK_DIFFERENCE_MS;
    const message = `Coinbase refused the key: ${quote(text, 200)}. ${CHECK_KEY}`;
    return clocksDiffer ? new RefusedWhileClocksDiffer('auth', message) : new CodedError('auth', message);
  }
  const denied = denial.safeParse(json).data;
  if (!denied) return undefined;
  const reason = quote(denied.message ?? denied.error);
  return new PermissionDenied('permission', `Coinbase refused the request: ${reason}. The key needs View permission.`);
}

const common = {
  name: 'Coinbase',
  baseUrl: { variable: 'COINBASE_API_BASE_URL', default: 'https://api.coinbase.com' },
  readFailure,
  loadExchange: async () => (await import('./signer.ts')).CoinbaseSigner,
  locate: ({ path, signed }: Endpoint) => ({
    path: path.replace(/^\/(api\/v3|v2)\//, ''),
    section: [path.startsWith(BROKERAGE) ? 'v3' : 'v2', signed ? 'private' : 'public'],
  }),
};

export const publicApi: CcxtApi = {
  ...common,
  id: 'coinbase-public',
  endpoints: [products, candles],
  rateWindows: [{ weight: 10, seconds: 1 }],
};

export const privateApi: CcxtApi = {
  ...common,
  id: 'coinbase',
  endpoints: [keyInfo, accounts, futuresBalance, positions, orders, fills, wallets, transactions],
  // The hourly limit is that of `/v2`, which gets most of the requests.
  rateWindows: [
    { weight: 30, seconds: 1 },
    { weight: 10_000, seconds: 3600 },
  ],
  timeRefusal: { matches: (error) => error instanceof RefusedWhileClocksDiffer },
};
