import { defineServer } from '@marketglass/toolkit/server';
import { pineGuide } from '@marketglass/tools';
import { backtestPrompts, morningCheck } from '@marketglass/tools/prompts';
import { checks } from './checks.ts';
import { loadSimulator } from './simulator.ts';
import { tools } from './tools.ts';
import { ACCOUNT_VENUES } from './venues.ts';

export default defineServer({
  name: 'exchanges',
  title: 'Marketglass for crypto exchanges',
  instructions:
    'Reads your accounts on crypto exchanges, and public data from many more; it cannot trade. ' +
    'Start with exchanges_get_portfolio and exchanges_get_pnl. Account tools read every account unless accounts names some. ' +
    'exchanges_list names the accounts and exchanges. BTC/USDT is spot and BTC/USDT:USDT the perpetual. ' +
    'Times are UTC, and end is exclusive. For the next page, repeat a call with cursor set to its next_cursor. ' +
    'When a result has complete: false or warnings, tell the user what is missing.',
  variables: [
    ...ACCOUNT_VENUES.flatMap(({ variables }) => variables),
    { name: '<EXCHANGE>_API_BASE_URL', description: 'Replaces the address of any other exchange' },
  ],
  loadSimulator,
  tools,
  prompts: [morningCheck('exchanges'), ...backtestPrompts('BTC/USDT', '4h')],
  resources: [pineGuide('exchanges_backtest')],
  checks,
});
