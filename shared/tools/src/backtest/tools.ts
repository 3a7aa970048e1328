import type { Tool } from '@marketglass/toolkit/tool';
import { backtestTool } from './backtest.ts';
import { getBacktestTrades } from './get-backtest-trades.ts';
import { listIndicators } from './list-indicators.ts';
import { sweepTool } from './run-parameter-sweep.ts';
import type { BacktestVenue } from './venue.ts';

export function backtestTools<Venue>(venue: BacktestVenue<Venue>): Tool<Venue>[] {
  return [backtestTool(venue), getBacktestTrades, sweepTool(venue), listIndicators];
}
