import { createHmac } from 'node:crypto';
import type { Simulator } from '@marketglass/core/runtime';
import { DAY, SECOND } from '@marketglass/core/time';
import { accountRoutes } from './account.ts';
import { historyRoutes } from './history.ts';
import { marketRoutes } from './markets.ts';
import { refusal } from './wire.ts';

const KEY = 'demo-okx-key-7d31c9';
const SECRET = 'demo-okx-secret-b84e02';
const PASSPHRASE = 'demo-okx-passphrase-5f6a';
const MAX_CLOCK_DRIFT = 30 * SECOND;

function checkKey({ method, headers }: Request, { pathname, search }: URL): Response | undefined {
  const timestamp = headers.get('ok-access-timestamp') ?? '';
  const signature = createHmac('sha256', SECRET).update(timestamp + method + pathname + search);
  if (headers.get('ok-access-key') !== KEY) return refusal('50119', "API key doesn't exist", 401);
  if (headers.get('ok-access-passphrase') !== PASSPHRASE) return refusal('50105', 'Incorrect passphrase', 401);
  if (headers.get('ok-access-sign') !== signature.digest('base64')) return refusal('50113', 'Invalid Sign', 401);
  const isFresh = Math.abs(Date.parse(timestamp) - Date.now()) <= MAX_CLOCK_DRIFT;
  return isFresh ? undefined : refusal('50102', 'Timestamp request expired', 401);
}

export function createSimulator(): Simulator {
  // The account's state is dated by the day, so that a cursor from one run of the command line fits the next.
  const today = Math.floor(Date.now() / DAY) * DAY;
  const signedRoutes = { ...accountRoutes(today), ...historyRoutes(today) };
  return {
    environment: { OKX_API_KEY: KEY, OKX_API_SECRET: SECRET, OKX_PASSPHRASE: PASSPHRASE },
    venue(request) {
      const url = new URL(request.url);
      const path = url.pathname.replace('/api/v5/', '');
      const signedRoute = signedRoutes[path];
      if (signedRoute) return checkKey(request, url) ?? signedRoute(url.searchParams);
      return marketRoutes[path]?.(url.searchParams) ?? new Response(null, { status: 404 });
    },
  };
}
