import { createHmac } from 'node:crypto';
import type { Simulator } from '@marketglass/core/runtime';
import { SECOND } from '@marketglass/core/time';
import { numberIn } from '@marketglass/markets/simulation/series';
import { refusal } from './candle-routes.ts';
import { HISTORY_ROUTES } from './history.ts';
import { HOLDING_ROUTES } from './holdings.ts';
import { MARKET_ROUTES } from './market-routes.ts';

const API_KEY = 'demo-binance-key';
const API_SECRET = 'demo-binance-secret';
const SIGNED_ROUTES = { ...HOLDING_ROUTES, ...HISTORY_ROUTES };

/** `signed` is the query of a GET or the body of a POST, which ends with the signature of all before it. */
function checkSignature(headers: Headers, signed: string): Response | undefined {
  if (headers.get('X-MBX-APIKEY') !== API_KEY) {
    return refusal(-2015, 'Invalid API-key, IP, or permissions for action.', 401);
  }
  const [payload = '', signature] = signed.split('&signature=');
  if (signature !== createHmac('sha256', API_SECRET).update(payload).digest('hex')) {
    return refusal(-1022, 'Signature for this request is not valid.');
  }
  const fields = new URLSearchParams(payload);
  const age = Date.now() - numberIn(fields, 'timestamp', 0);
  const isTimely = age > -SECOND && age <= numberIn(fields, 'recvWindow', 5 * SECOND);
  return isTimely ? undefined : refusal(-1021, 'Timestamp for this request is outside of the recvWindow.');
}

/** Serves Binance's public data, and an account with spot, Earn and USD-M futures. */
export function createSimulator(): Simulator {
  return {
    environment: { BINANCE_API_KEY: API_KEY, BINANCE_API_SECRET: API_SECRET },
    async venue(request) {
      const { pathname, search, searchParams } = new URL(request.url);
      const signedRoute = SIGNED_ROUTES[pathname];
      if (!signedRoute) return MARKET_ROUTES[pathname]?.(searchParams) ?? new Response('Not Found', { status: 404 });
      const signed = request.method === 'POST' ? await request.text() : search.slice(1);
      return checkSignature(request.headers, signed) ?? signedRoute(new URLSearchParams(signed));
    },
  };
}
