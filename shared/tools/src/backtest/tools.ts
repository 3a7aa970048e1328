import type { Tool } from '@marketglass/toolkit/tool';
import { backtestTool } from './backtest.ts';
import { getBacktestTrades } from './get-backtest-trades.ts';
import { listIndicators } from './list-indicators.ts';
import type { BacktestOptions } from './options.ts';
import { sweepTool } from './run-parameter-sweep.ts';

export function backtestTools(options: BacktestOptions): Tool<unknown>[] {
  return [backtestTool(options), getBacktestTrades, sweepTool(options), listIndicators];
}
