import type { Tool } from '@marketglass/toolkit/tool';
import { backtestTool } from './backtest.ts';
import { getBacktestTrades } from './get-backtest-trades.ts';
import { listIndicators } from './list-indicators.ts';
import type { BacktestOptions, BacktestSettings, CandleVenues } from './options.ts';
import { sweepTool } from './run-parameter-sweep.ts';

/** @public The build calls it, as the tools' recipe says. */
export function makeTools(
  settings: Omit<BacktestOptions, 'loadVenues'>,
  loadVenues: () => Promise<CandleVenues>,
): Tool<unknown>[] {
  const options = { ...settings, loadVenues };
  const tools = [backtestTool(options), getBacktestTrades, sweepTool(options), listIndicators];
  return tools.map((tool) => ({ ...tool, name: `${settings.namePrefix ?? ''}${tool.name}` }));
}

/** `exchange` may name any of the `venues`, and the first is the default. */
export function backtestTools({ venues, ...given }: BacktestSettings & { venues: CandleVenues }): Tool<unknown>[] {
  const endpoints = venues.flatMap(({ routes }) => routes.candles);
  const routes = endpoints.map(({ api, method, path, body, set }) => ({ api, method, path, body, set }));
  const settings = { ...given, exchanges: venues.map(({ id }) => id), routes };
  const recipe = { module: '@marketglass/tools/backtest/tools', settings, venues };
  return makeTools(settings, async () => venues).map((tool) => ({ ...tool, recipe }));
}
