import { CcxtClient } from '@marketglass/gate/ccxt-client';
import { accountsFromVariables } from '@marketglass/markets/accounts';
import type { CandleSource } from '@marketglass/markets/capabilities';
import type { Venue } from '@marketglass/markets/venue';
import { accounts, type BtseAccount } from './accounts.ts';
import { candleApi, liveApi } from './api.ts';
import { checks } from './checks.ts';
import { candlesOf } from './market/candles.ts';
import { BACKTEST_ROUTES, routes } from './routes.ts';

export { DEFAULT_DAYS } from './account/history.ts';
export type { LedgerEntry } from './account/ledger-entries.ts';
export type { BtsePosition } from './account/positions.ts';
export type { Wallet } from './account/wallets.ts';
export type { BtseAccount } from './accounts.ts';
export { PRODUCT_NAMES, type Product, productOf } from './market/markets.ts';

export const btse: Venue<BtseAccount> & { routes: typeof routes } = {
  id: 'btse',
  name: 'BTSE',
  variables: [
    { name: 'BTSE_API_KEY', description: 'The key. Another account is BTSE_<ID>_API_KEY, and so on', secret: true },
    { name: 'BTSE_API_SECRET', description: 'Its secret, which BTSE calls the passphrase', secret: true },
    { name: 'BTSE_TESTNET', description: 'true for a testnet key' },
    { name: 'BTSE_API_BASE_URL', description: 'Replaces the address of BTSE, for every account' },
  ],
  apis: [liveApi],
  routes,
  hasSeveralAccounts: true,
  accounts,
  checks,
  loadSimulator: () => import('./simulator/index.ts'),
};

/**
 * BTSE as a source of candles and funding for another venue's server. It reads no account variable, so it never sends
 * a key, and BTSE_TESTNET cannot put testnet prices into a backtest.
 */
export const btseCandleSource: Venue<CandleSource> = {
  id: btse.id,
  name: btse.name,
  variables: btse.variables.filter(({ name }) => name === liveApi.baseUrl.variable),
  apis: [candleApi],
  routes: { candles: BACKTEST_ROUTES },
  accounts: accountsFromVariables({
    prefix: 'BTSE',
    secrets: [],
    open: (_variables, runtime) => ({ candles: candlesOf(new CcxtClient(candleApi, runtime), runtime) }),
  }),
  checks: [],
  loadSimulator: btse.loadSimulator,
};
