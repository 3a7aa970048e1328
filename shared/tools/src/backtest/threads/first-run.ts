// Starting a thread takes longer than a small backtest does, and a command in a terminal makes only one call. So a
// server's first backtest runs on the main thread if it is sure to be short. It holds other calls up for about as long
// as loading the tools' code just did.
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import type { StudyArguments } from '../arguments.ts';
import type { OpenStrategy } from '../open-strategy.ts';
import { isTextWithin, type Pool } from './pool.ts';

/** About 50,000 bars. */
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

/** The reader reports a file that cannot be opened. */
async function hasFewCandles({ ohlcv_json: text, ohlcv_file: path }: StudyArguments, runtime: Runtime) {
  if (text !== undefined) return text.length <= MAX_BYTES;
  if (path === undefined) return false;
  return await isTextWithin(await runtime.files.locate(path), MAX_BYTES).catch(() => false);
}

export async function isShortFirstRun({ source, needs }: OpenStrategy, args: StudyArguments, runtime: Runtime) {
  const isFirst = backtestsOf(runtime).count++ === 0;
  if (!isFirst || source.kind !== 'rules') return false;
  const indicators = source.config.indicators?.length ?? 0;
  return indicators * needs.warmUpBars <= MAX_INDICATORS_TIMES_WARM_UP && (await hasFewCandles(args, runtime));
}
