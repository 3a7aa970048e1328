import { createHmac } from 'node:crypto';
import type { Simulator } from '@marketglass/core/runtime';
import { SECOND } from '@marketglass/core/time';
import { simulatedBitgetCandles } from './candle-routes.ts';
import { classicRoutes, earnRoutes } from './classic-routes.ts';
import { ledgerRoutes } from './ledger-routes.ts';
import { marketRoutes } from './market-routes.ts';
import { bitgetRefusal } from './markets.ts';
import { unifiedRoutes } from './unified-routes.ts';

// Tests compare a server's answers with these tables, and vary the rules of the candle routes.
export { isClassic, OPEN_ORDERS, PAST_ORDERS } from './holdings.ts';
export { BITGET_MARKETS } from './markets.ts';
export { simulatedBitgetCandles };

/** Each key opens the same holdings in a different kind of account. `oneWay` is a unified account in one-way mode. */
export const DEMO_KEYS = {
  classic: 'bg_demo_classic',
  unified: 'bg_demo_unified',
  oneWay: 'bg_demo_one_way',
  paper: 'bg_demo_paper',
};
const SECRET = 'demo-bitget-secret-7d21';
const PASSPHRASE = 'demo-bitget-phrase';
const TIMESTAMP_LIFE_MS = 30 * SECOND;

function refusalOf({ url, method, headers }: Request): Response | undefined {
  const { pathname, search } = new URL(url);
  const key = headers.get('access-key') ?? '';
  const timestamp = headers.get('access-timestamp');
  const signature = createHmac('sha256', SECRET).update(timestamp + method + pathname + decodeURIComponent(search));
  if (!Object.values(DEMO_KEYS).includes(key)) return bitgetRefusal('40037', 'Apikey does not exist');
  if (headers.get('access-passphrase') !== PASSPHRASE) return bitgetRefusal('40012', 'apikey/password is incorrect');
  if (Math.abs(Date.now() - Number(timestamp)) > TIMESTAMP_LIFE_MS)
    return bitgetRefusal('40008', 'Request timestamp expired');
  if (headers.get('access-sign') !== signature.digest('base64')) return bitgetRefusal('40009', 'sign signature error');
  if ((key === DEMO_KEYS.paper) !== (headers.get('paptrading') === '1'))
    return bitgetRefusal('40099', 'exchange environment is incorrect');
  const isUnifiedRoute = pathname.startsWith('/api/v3/');
  const isUnifiedKey = key === DEMO_KEYS.unified || key === DEMO_KEYS.oneWay;
  if (isUnifiedKey === isUnifiedRoute || pathname in earnRoutes) return undefined;
  return isUnifiedRoute
    ? bitgetRefusal('40084', 'You are in Classic Account mode')
    : bitgetRefusal('40085', 'You are in Unified Account mode');
}

export function createSimulator(): Simulator {
  const publicRoutes = { ...simulatedBitgetCandles(), ...marketRoutes };
  const signedRoutes = { ...classicRoutes, ...earnRoutes, ...ledgerRoutes, ...unifiedRoutes('hedge_mode') };
  const oneWayRoutes = { ...signedRoutes, ...unifiedRoutes('one_way_mode') };
  return {
    environment: { BITGET_API_KEY: DEMO_KEYS.classic, BITGET_SECRET_KEY: SECRET, BITGET_PASSPHRASE: PASSPHRASE },
    venue(request) {
      const { pathname, searchParams } = new URL(request.url);
      const signed = (request.headers.get('access-key') === DEMO_KEYS.oneWay ? oneWayRoutes : signedRoutes)[pathname];
      if (signed) return refusalOf(request) ?? signed(searchParams);
      return publicRoutes[pathname]?.(searchParams) ?? bitgetRefusal('40404', 'Request URL NOT FOUND', 404);
    },
  };
}
