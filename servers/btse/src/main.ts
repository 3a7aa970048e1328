import { defineServer } from '@marketglass/toolkit/server';
import { btse } from '@marketglass/venue-btse';
import { prompts, resources } from './guides.ts';
import { tools } from './tools.ts';

export default defineServer({
  name: 'btse',
  title: 'Marketglass for BTSE',
  instructions:
    'Reads BTSE accounts and markets, spot and futures; it cannot trade. BTC-USDT is spot and BTC-PERP the perpetual. ' +
    'Quantities are in the base coin and times are UTC. When a result has complete: false or warnings, tell the user.',
  variables: btse.variables,
  loadSimulator: btse.loadSimulator,
  tools,
  checks: btse.checks,
  resources,
  prompts,
});
