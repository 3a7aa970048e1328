import type { Endpoint } from '@marketglass/gate/api';
import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import { readFailure, STALE_TIMESTAMP, venueCodeOf } from './failures.ts';
import { serverTime } from './market/server-time.ts';
import { ROUTES } from './routes.ts';

export const api: CcxtApi = {
  id: 'bitget',
  name: 'Bitget',
  baseUrl: { variable: 'BITGET_API_BASE_URL', default: 'https://api.bitget.com' },
  endpoints: [...new Set<Endpoint>(Object.values(ROUTES).flat())],
  // Bitget allows an IP address 6,000 requests a minute, and blocks one that sends more for five minutes.
  rateWindows: [{ weight: 100, seconds: 1 }],
  readFailure,
  timeRefusal: { matches: (error) => venueCodeOf(error) === STALE_TIMESTAMP, timeRoute: serverTime },
  loadExchange: async () => (await import('./ccxt.ts')).bitget,
  locate: ({ path, signed }) => ({
    path: path.slice('/api/'.length),
    section: [signed ? 'private' : 'public', 'common'],
  }),
};
