import { backtestTools } from './tools/backtest-tools.ts';
import { getHistoricalCandles } from './tools/get-historical-candles.ts';
import { getHoldings } from './tools/get-holdings.ts';
import { getMargins } from './tools/get-margins.ts';
import { getOrders } from './tools/get-orders.ts';
import { getPositions } from './tools/get-positions.ts';
import { getQuotes } from './tools/get-quotes.ts';
import { getStrategyRun } from './tools/get-strategy-run.ts';
import { getTrades } from './tools/get-trades.ts';
import { listStrategyRuns } from './tools/list-strategy-runs.ts';
import { runStrategy } from './tools/run-strategy.ts';
import { searchInstruments } from './tools/search-instruments.ts';
import { stopStrategy } from './tools/stop-strategy.ts';

export const tools = [
  runStrategy,
  getStrategyRun,
  listStrategyRuns,
  stopStrategy,
  searchInstruments,
  getQuotes,
  getHistoricalCandles,
  getOrders,
  getTrades,
  getPositions,
  getHoldings,
  getMargins,
  ...backtestTools,
];
