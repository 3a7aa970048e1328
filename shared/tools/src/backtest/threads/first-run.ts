// Starting a thread takes longer than a small backtest does, and a command in a terminal makes only one call. So a
// server's first backtest runs on the main thread if it is sure to be short. It holds other calls up for about as long
// as loading the tools' code just did.
import type { Study } from '@marketglass/backtest/simulation/study';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import type { StudyArguments } from '../arguments.ts';
import type { OpenStrategy } from '../open-strategy.ts';
import { barsIn, isTextWithin, type Pool, poolToRun } from './pool.ts';

const MAX_BARS = 50_000;
/** About as many bars, as text. */
const MAX_BYTES = 3e6;
/** Some indicators go through their whole period on every bar. */
const MAX_INDICATORS_TIMES_WARM_UP = 4000;

const backtestsOf = perRuntime(() => ({ count: 0 }));

/** Runs routines as a pool would, but here. */
export const MAIN_THREAD: Pick<Pool, 'run'> = {
  async run(name, args) {
    const { ROUTINES } = await import('./routines.ts');
    return await Reflect.apply(ROUTINES[name], undefined, args);
  },
};

/** True also for fetched candles, which have no text. The reader reports a file that cannot be opened. */
async function hasLittleToRead({ ohlcv_json: text, ohlcv_file: path }: StudyArguments, runtime: Runtime) {
  if (path === undefined) return (text?.length ?? 0) <= MAX_BYTES;
  return await isTextWithin(await runtime.files.locate(path), MAX_BYTES).catch(() => false);
}

function hasLightRules({ source, needs }: OpenStrategy): boolean {
  if (source.kind !== 'rules') return false;
  return (source.config.indicators?.length ?? 0) * needs.warmUpBars <= MAX_INDICATORS_TIMES_WARM_UP;
}

/** Where a backtest reads supplied candles, if not on the usual threads, and where it runs once they are loaded. */
export async function placesToRun(strategy: OpenStrategy, args: StudyArguments, runtime: Runtime) {
  const isFirst = backtestsOf(runtime).count++ === 0;
  const mayRunHere = isFirst && hasLightRules(strategy) && (await hasLittleToRead(args, runtime));
  return {
    reader: mayRunHere ? MAIN_THREAD : undefined,
    runnerOf: (study: Study) =>
      mayRunHere && barsIn(study) <= MAX_BARS ? MAIN_THREAD : poolToRun(runtime, strategy.source, study),
  };
}
