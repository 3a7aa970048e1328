import type { Runtime } from '@marketglass/core/runtime';
import { defineServer } from '@marketglass/toolkit/server';
import { Accounts } from '@marketglass/venue-btse/accounts';
import { checks } from '@marketglass/venue-btse/checks';
import { prompts, resources } from './guides.ts';
import { tools } from './tools.ts';

export default defineServer({
  name: 'btse',
  title: 'Marketglass for BTSE',
  instructions:
    'Reads BTSE accounts and markets, spot and futures; it cannot trade. BTC-USDT is spot and BTC-PERP the perpetual. ' +
    'Quantities are in the base coin and times are UTC. When a result has complete: false or warnings, tell the user.',
  variables: [
    { name: 'BTSE_API_KEY', description: 'The key. Another account is BTSE_<ID>_API_KEY, and so on', secret: true },
    { name: 'BTSE_API_SECRET', description: 'Its secret, which BTSE calls the passphrase', secret: true },
    { name: 'BTSE_TESTNET', description: 'true for a testnet key' },
    { name: 'BTSE_API_BASE_URL', description: 'Replaces the address of BTSE, for every account' },
  ],
  connect: (runtime: Runtime) => new Accounts(runtime),
  loadSimulator: () => import('@marketglass/venue-btse/simulator/simulator'),
  tools,
  checks,
  resources,
  prompts,
});
