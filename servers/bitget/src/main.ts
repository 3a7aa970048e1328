import { CANDLE_SOURCE_VARIABLES } from '@marketglass/candles/sources/exchanges';
import { defineServer } from '@marketglass/toolkit/server';
import { connectBitget } from './adapter/venue.ts';
import { backtestTools } from './tools/backtest-tools.ts';
import { getCandles } from './tools/get-candles.ts';

export default defineServer({
  name: 'bitget',
  title: 'Marketglass for Bitget',
  instructions:
    'Reads Bitget and backtests strategies; it cannot trade. BTC/USDT is spot and BTC/USDT:USDT the perpetual. ' +
    'Times are UTC. When a result has complete: false or warnings, tell the user what is missing.',
  variables: CANDLE_SOURCE_VARIABLES,
  connect: connectBitget,
  loadDemo: () => import('./demo/demo.ts'),
  tools: [getCandles, ...backtestTools],
  checks: [],
});
