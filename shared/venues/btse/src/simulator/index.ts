import { createHmac } from 'node:crypto';
import type { Simulator } from '@marketglass/core/runtime';
import { HOUR, SECOND } from '@marketglass/core/time';
import { accountRoutes } from './account-routes.ts';
import { marketRoutes } from './market-routes.ts';
import { refusal } from './wire.ts';

export { BTSE_MARKETS } from './markets.ts';

const KEY = 'demo-btse-key-3f9a1c';
const SECRET = 'demo-btse-secret-7d24be';
const NONCE_TOLERANCE_MS = 30 * SECOND;
const NONCES_REMEMBERED = 1000;

/** Refuses as BTSE does: the path is signed without its product prefix and without its query. */
function signatureChecker() {
  const nonces: string[] = [];
  return ({ headers }: Request, path: string): Response | undefined => {
    const nonce = headers.get('request-nonce') ?? '';
    const signed = path.replace(/^\/(spot|futures)/, '') + nonce;
    if (headers.get('request-api') !== KEY) return refusal(-7, 'Authenticate failed', 401);
    if (headers.get('request-sign') !== createHmac('sha384', SECRET).update(signed).digest('hex')) {
      return refusal(-7, 'Signature verification failed', 401);
    }
    const isTimely = Math.abs(Number(nonce) - Date.now()) <= NONCE_TOLERANCE_MS;
    if (!isTimely || nonces.includes(nonce)) return refusal(-7, 'Invalid nonce', 401);
    if (nonces.push(nonce) > NONCES_REMEMBERED) nonces.shift();
    return undefined;
  };
}

export function createSimulator(): Simulator {
  // The account's state is dated on the hour, so that a cursor from one run of the command line fits the next.
  const privateRoutes = accountRoutes(Math.floor(Date.now() / HOUR) * HOUR);
  const checkSignature = signatureChecker();
  return {
    environment: { BTSE_API_KEY: KEY, BTSE_API_SECRET: SECRET },
    venue(request) {
      const { pathname, searchParams } = new URL(request.url);
      if (request.method !== 'GET') return new Response(null, { status: 405 });
      const signedRoute = privateRoutes[pathname];
      if (signedRoute) return checkSignature(request, pathname) ?? signedRoute(searchParams);
      return marketRoutes[pathname]?.(searchParams) ?? new Response(null, { status: 404 });
    },
  };
}
