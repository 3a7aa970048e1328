import { createHmac } from 'node:crypto';
import type { Simulator } from '@marketglass/core/runtime';
import { SECOND } from '@marketglass/core/time';
import type { SimulatedRoutes } from '@marketglass/markets/simulation/series';
import { HISTORY_ROUTES } from './history.ts';
import { HOLDING_ROUTES } from './holdings.ts';
import { MARKET_ROUTES } from './markets.ts';
import { refusal, success } from './wire.ts';

const API_KEY = 'demo-bybit-key';
const API_SECRET = 'demo-bybit-secret';

const SIGNED_ROUTES: SimulatedRoutes = {
  ...HOLDING_ROUTES,
  ...HISTORY_ROUTES,
  '/v5/user/query-api': () =>
    success({
      apiKey: API_KEY,
      readOnly: 1,
      permissions: { ContractTrade: ['Order', 'Position'], Spot: ['SpotTrade'] },
    }),
};

function checkSignature(headers: Headers, query: string): Response | undefined {
  if (headers.get('X-BAPI-API-KEY') !== API_KEY) return refusal(10003, 'API key is invalid.');
  const timestamp = headers.get('X-BAPI-TIMESTAMP');
  const window = headers.get('X-BAPI-RECV-WINDOW');
  const signature = createHmac('sha256', API_SECRET).update(`${timestamp}${API_KEY}${window}${query}`).digest('hex');
  if (headers.get('X-BAPI-SIGN') !== signature) return refusal(10004, 'Error sign.');
  const age = Date.now() - Number(timestamp);
  return age > -SECOND && age <= Number(window) ? undefined : refusal(10002, 'Check your timestamp or recv_window.');
}

/** Serves Bybit's public data, and a unified account with linear and inverse positions. */
export function createSimulator(): Simulator {
  return {
    environment: { BYBIT_API_KEY: API_KEY, BYBIT_API_SECRET: API_SECRET },
    venue(request) {
      const { pathname, search, searchParams } = new URL(request.url);
      const signedRoute = SIGNED_ROUTES[pathname];
      if (signedRoute) return checkSignature(request.headers, search.slice(1)) ?? signedRoute(searchParams);
      return MARKET_ROUTES[pathname]?.(searchParams) ?? new Response('Not Found', { status: 404 });
    },
  };
}
