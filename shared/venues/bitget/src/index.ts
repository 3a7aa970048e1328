import type { Venue } from '@marketglass/markets/venue';
import { accounts, type BitgetAccount } from './accounts.ts';
import { api } from './api.ts';
import { checks } from './checks.ts';
import { ROUTES } from './routes.ts';
import { variables } from './variables.ts';

export type { BitgetMarket } from './market/markets.ts';
export { MAX_LEVELS } from './market/order-book.ts';
export type { BitgetTicker } from './market/tickers.ts';
export { MAX_TRADES } from './market/trades.ts';
export type { BitgetAccount };

/** `routes` also names those of the reads that only Bitget has. */
export const bitget: Venue<BitgetAccount> & { routes: typeof ROUTES } = {
  id: 'bitget',
  name: 'Bitget',
  variables,
  apis: [api],
  routes: ROUTES,
  hasSeveralAccounts: true,
  accounts,
  checks,
  loadSimulator: () => import('./simulator/index.ts'),
};
