import type { CcxtApi } from '@marketglass/gate/ccxt-client';
import { time } from './endpoints.ts';
import { NonceRefused, readFailure } from './failures.ts';
import { BACKTEST_ROUTES, routes } from './routes.ts';

export const liveApi: CcxtApi = {
  id: 'btse',
  name: 'BTSE',
  baseUrl: { variable: 'BTSE_API_BASE_URL', default: 'https://api.btse.com' },
  endpoints: [...new Set(Object.values(routes).flat())],
  rateWindows: [{ weight: 25, seconds: 1 }],
  readFailure,
  timeRefusal: {
    matches: (error) => error instanceof NonceRefused,
    timeRoute: time,
    advice: 'Turn on automatic time (NTP), and give this server a key that no other program uses.',
  },
  loadExchange: async () => (await import('./ccxt.ts')).btse,
  locate: ({ path, signed }) => ({ path: path.slice(1), section: [signed ? 'private' : 'public'] }),
};

export const testnetApi: CcxtApi = { ...liveApi, baseUrl: { ...liveApi.baseUrl, default: 'https://testapi.btse.io' } };

/** The live API with an allow-list of only the routes that a backtest reads. */
export const candleApi: CcxtApi = { ...liveApi, endpoints: BACKTEST_ROUTES, timeRefusal: undefined };
