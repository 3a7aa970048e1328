import { backtestTools } from './tools/backtest-tools.ts';
import { getBalances } from './tools/get-balances.ts';
import { getCandles } from './tools/get-candles.ts';
import { getFills } from './tools/get-fills.ts';
import { getFundingHistory } from './tools/get-funding-history.ts';
import { getFundingRates } from './tools/get-funding-rates.ts';
import { getIndicators } from './tools/get-indicators.ts';
import { getLongShortRatio } from './tools/get-long-short-ratio.ts';
import { getOpenInterest } from './tools/get-open-interest.ts';
import { getOpenOrders } from './tools/get-open-orders.ts';
import { getOrderBook } from './tools/get-order-book.ts';
import { getOrderHistory } from './tools/get-order-history.ts';
import { getPositions } from './tools/get-positions.ts';
import { getTickers } from './tools/get-tickers.ts';
import { getTrades } from './tools/get-trades.ts';
import { searchMarkets } from './tools/search-markets.ts';

export const tools = [
  searchMarkets,
  getTickers,
  getOrderBook,
  getTrades,
  getCandles,
  getIndicators,
  getFundingRates,
  getFundingHistory,
  getOpenInterest,
  getLongShortRatio,
  getOpenOrders,
  getPositions,
  getBalances,
  getFills,
  getOrderHistory,
  ...backtestTools,
];
