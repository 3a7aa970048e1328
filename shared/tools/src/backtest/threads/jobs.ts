import { runBacktest } from '@marketglass/backtest/report/report';
import { compileStrategy, type StrategySource } from '@marketglass/backtest/strategy/compile';
import type { Strategy } from '@marketglass/backtest/strategy/strategy';
import { conclude } from '@marketglass/backtest/sweep/conclusion';
import { search } from '@marketglass/backtest/sweep/search';
import { MAX_CANDLE_FILE_BYTES } from '@marketglass/candles/limits';
import { type CandleReading, readCandles } from '@marketglass/candles/read';
import { type AllowedFile, readTextFile } from '@marketglass/core/allowed-files';

async function readSupplied(source: string | AllowedFile, reading: CandleReading) {
  return readCandles(typeof source === 'string' ? source : await readTextFile(source, MAX_CANDLE_FILE_BYTES), reading);
}

/** Makes a job that takes a strategy's source, since a compiled strategy cannot be sent to a thread. */
function fromSource<Args extends unknown[], Result>(work: (strategy: Strategy, ...args: Args) => Result) {
  return async (source: StrategySource, ...args: Args) => work(await compileStrategy(source), ...args);
}

/** The work that would stall the server if it ran on the main thread. */
export const JOBS = {
  readSupplied,
  runBacktest: fromSource(runBacktest),
  search: fromSource(search),
  conclude: fromSource(conclude),
};

export type Jobs = typeof JOBS;
