import type { PineScript } from '@marketglass/backtest/pine/source';
import { runBacktest } from '@marketglass/backtest/report/report';
import type { Market, Study, Terms } from '@marketglass/backtest/simulation/study';
import { compileStrategy, type StrategySource } from '@marketglass/backtest/strategy/compile';
import { feedsOf } from '@marketglass/backtest/strategy/feeds';
import type { Strategy } from '@marketglass/backtest/strategy/strategy';
import { planRuns } from '@marketglass/backtest/sweep/read-grid';
import { type CandleReading, readCandles } from '@marketglass/candles/read';
import { readCandleFile } from '@marketglass/candles/read-file';
import type { AllowedFile } from '@marketglass/core/allowed-files';
import { wantedSymbols } from '../data/symbols.ts';
import { seriesOf } from '../results/run-series.ts';
import { formulaRoutines } from './formula-routines.ts';
import { guardFor } from './guard.ts';
import { sweepRoutines } from './sweep-routines.ts';

/** How long one run of a script may take. An indicator runs on a few thousand bars at most. */
const STRATEGY_SECONDS = 20;
const INDICATOR_SECONDS = 5;

async function readSupplied(source: string | AllowedFile, given: CandleReading, symbols: string[]) {
  const reading = { ...given, wanted: wantedSymbols(symbols) };
  return typeof source === 'string' ? readCandles(source, reading) : readCandleFile(source, reading);
}

/** Makes a routine that takes a strategy's source, since a compiled strategy cannot be sent to a thread. */
function fromSource<Args extends unknown[], Result>(work: (strategy: Strategy, ...args: Args) => Result) {
  return async (source: StrategySource, ...args: Args) =>
    work(await compileStrategy(source, guardFor(STRATEGY_SECONDS)), ...args);
}

function runForKeeping(strategy: Strategy, study: Study, zoneMs: number, maxCandles: number) {
  const { curve, plotLines, ...report } = runBacktest(strategy, study, {}, zoneMs);
  return { report, series: seriesOf(study, curve, plotLines, maxCandles) };
}

async function indicatorOf(script: PineScript) {
  const { compilePineIndicator } = await import('@marketglass/backtest/pine/indicator');
  return compilePineIndicator(script, guardFor(INDICATOR_SECONDS));
}

/** The work that would stall the server if it ran on the main thread. */
export const ROUTINES = {
  readSupplied,
  planRuns: fromSource(planRuns),
  feedsOf: fromSource(feedsOf),
  runBacktest: fromSource(runForKeeping),
  ...sweepRoutines(guardFor(STRATEGY_SECONDS)),
  ...formulaRoutines(INDICATOR_SECONDS),
  indicatorNeeds: async (script: PineScript) => (await indicatorOf(script)).needs(),
  indicatorFeeds: async (script: PineScript, terms: Terms, barMs: number) =>
    (await indicatorOf(script)).feeds(terms, barMs),
  runIndicator: async (script: PineScript, market: Market, barMs: number) =>
    (await indicatorOf(script)).run(market, barMs),
};
