import { accountsFromVariables } from '@marketglass/markets/accounts';
import type { Venue } from '@marketglass/markets/venue';
import { createAccount, type QuantConnectAccount } from './account.ts';
import { api } from './api.ts';
import { checks } from './checks.ts';
import { QuantConnectClient } from './client.ts';

export { type QuantConnectAccount, routes } from './account.ts';
export type { BacktestIds, OrderList } from './cloud-backtest.ts';
export { COMPLETE, type Completeness, incomplete, mergeWarnings, notice } from './completeness.ts';
export type { Insight } from './endpoints/backtests.ts';
export type { Project, ProjectFile } from './endpoints/projects.ts';
export { statusWord } from './endpoints/schemas.ts';
export { missingRows, type RunList } from './lists/paged-list.ts';
export { heldBy } from './memory/held.ts';
export { countOrders, OverInputLimit, withInputLimit } from './memory/input-limit.ts';
export { HIDDEN } from './typed-secrets/text.ts';

/** QuantConnect runs algorithms and holds no money, so it has methods of its own and none of the shared capabilities. */
export const quantconnect: Venue<QuantConnectAccount> = {
  id: api.id,
  name: api.name,
  variables: [
    { name: 'QUANTCONNECT_USER_ID', description: 'Your numeric user id. Not needed for local files', required: true },
    { name: 'QUANTCONNECT_API_TOKEN', description: 'Your API token. Not needed for local files', secret: true },
    { name: api.baseUrl.variable, description: `Replaces ${api.baseUrl.default}` },
  ],
  apis: [api],
  routes: {},
  accounts: accountsFromVariables({
    prefix: 'QUANTCONNECT',
    required: ['USER_ID'],
    secrets: ['API_TOKEN'],
    open: (_, runtime) => createAccount(new QuantConnectClient(runtime)),
  }),
  checks,
  loadSimulator: () => import('./simulator/index.ts'),
};
