import { CANDLE_SOURCE_VARIABLES } from '@marketglass/candles/sources/exchanges';
import { defineServer } from '@marketglass/toolkit/server';
import { DEMO_TRADING_VARIABLE } from './adapter/account/account.ts';
import { connectBitget } from './adapter/venue.ts';
import { checks } from './checks.ts';
import { getBalances, getFills, getOpenOrders, getOrderHistory, getPositions } from './tools/account.ts';
import { backtestTools } from './tools/backtest-tools.ts';
import { getFundingHistory, getFundingRates } from './tools/funding.ts';
import { getCandles } from './tools/get-candles.ts';
import { getIndicators } from './tools/get-indicators.ts';
import { getOrderBook } from './tools/get-order-book.ts';
import { getTickers } from './tools/get-tickers.ts';
import { getTrades } from './tools/get-trades.ts';
import { getLongShortRatio, getOpenInterest } from './tools/positioning.ts';
import { searchMarkets } from './tools/search-markets.ts';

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
  loadDemo: () => import('./demo/demo.ts'),
  tools: [
    ...[searchMarkets, getTickers, getOrderBook, getTrades, getCandles, getIndicators],
    ...[getFundingRates, getFundingHistory, getOpenInterest, getLongShortRatio],
    ...[getOpenOrders, getPositions, getBalances, getFills, getOrderHistory],
    ...backtestTools,
  ],
  checks,
});
