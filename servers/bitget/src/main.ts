import { defineServer } from '@marketglass/toolkit/server';
import { pineGuide } from '@marketglass/tools';
import { backtestPrompts, morningCheck } from '@marketglass/tools/prompts';
import { bitget } from '@marketglass/venue-bitget';
import { loadSimulator, OTHER_EXCHANGE_VARIABLES } from './exchanges.ts';
import { tools } from './tools.ts';

export default defineServer({
  name: 'bitget',
  title: 'Marketglass for Bitget',
  instructions:
    'Reads Bitget and backtests strategies; it cannot trade. BTC/USDT is spot and BTC/USDT:USDT the perpetual. ' +
    'Times are UTC, and end is exclusive. For the next page, repeat a call with cursor set to its next_cursor. ' +
    'When a result has complete: false or warnings, tell the user what is missing.',
  variables: [...bitget.variables, ...OTHER_EXCHANGE_VARIABLES],
  loadSimulator,
  tools,
  prompts: [morningCheck('bitget'), ...backtestPrompts('BTC/USDT', '4h')],
  resources: [pineGuide('backtest')],
  checks: bitget.checks,
});
