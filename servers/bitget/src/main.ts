import { defineServer } from '@marketglass/toolkit/server';
import { DEMO_TRADING_VARIABLE } from '@marketglass/venue-bitget/account/account';
import { CANDLE_SOURCE_VARIABLES } from './candle-sources.ts';
import { checks } from './checks.ts';
import { tools } from './tools.ts';
import { connectBitget } from './venue.ts';

export default defineServer({
  name: 'bitget',
  title: 'Marketglass for Bitget',
  instructions:
    'Reads Bitget and backtests strategies; it cannot trade. BTC/USDT is spot and BTC/USDT:USDT the perpetual. ' +
    'Times are UTC, and end is exclusive. For the next page, repeat a call with cursor set to its next_cursor. ' +
    'When a result has complete: false or warnings, tell the user what is missing.',
  variables: [
    { name: 'BITGET_API_KEY', description: 'An API key; only the account tools need one', secret: true },
    { name: 'BITGET_SECRET_KEY', description: "The key's secret", secret: true },
    { name: 'BITGET_PASSPHRASE', description: "The key's passphrase", secret: true },
    { name: DEMO_TRADING_VARIABLE, description: "true for a key of Bitget's demo trading" },
    ...CANDLE_SOURCE_VARIABLES,
  ],
  connect: connectBitget,
  loadSimulator: () => import('@marketglass/venue-bitget/simulator/simulator'),
  tools,
  checks,
});
