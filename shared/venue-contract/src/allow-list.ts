import { type Route, routeId } from '@marketglass/core/route';
import { isRead } from '@marketglass/gate/reviewed-posts';

/** The gate passes any listed GET, yet a few venues trade on a GET. These words give such routes away. */
const WRITE_WORDS =
  /place|cancel|modify|amend|create|update|delete|liquidate|withdraw|transfer|\/set-|close-|convert|auth0|\/stop|login|session|\/(buy|sell)$/i;

/** GETs whose paths hold one of those words, and which the venue's own documents show to be reads. */
const REVIEWED_GETS = new Set([
  'bitget GET /api/v2/spot/wallet/withdrawal-records',
  'bitget GET /api/v3/account/withdrawal-records',
  'bybit GET /v5/asset/transfer/query-account-coins-balance',
  'binance-wallet GET /sapi/v1/capital/withdraw/history',
]);

/** The ids of the routes that no tool may have: all but reviewed POST reads and GETs whose paths suggest no change. */
export function routesThatMayWrite(routes: readonly Route[]): string[] {
  return routes
    .filter((route) => !isRead(route) || (route.method === 'GET' && WRITE_WORDS.test(route.path)))
    .map(routeId)
    .filter((id) => !REVIEWED_GETS.has(id));
}
