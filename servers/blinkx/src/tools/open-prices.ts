import { readCandles } from '@marketglass/candles/read';
import { currentScope } from '@marketglass/core/call-scope';
import { invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { DAY, MINUTE } from '@marketglass/core/time';
import { type Timeframe, timeframeOf } from '@marketglass/core/timeframe';
import type { AdjustArguments } from '@marketglass/tools/backtest/data/adjust';
import { wantedSymbols } from '@marketglass/tools/backtest/data/symbols';
import { poolToRead } from '@marketglass/tools/backtest/threads/pool';
import { type BlinkxAccount, IST, istMidnight } from '@marketglass/venue-blinkx';
import { historicalReplay } from '../prices/historical-replay.ts';
import { LivePrices } from '../prices/live.ts';
import type { PriceSource } from '../prices/source.ts';
import { suppliedReplay } from '../prices/supplied-replay.ts';
import { namedKeys } from '../strategy/price-keys.ts';

interface PriceArguments extends AdjustArguments {
  code: string;
  replay_json?: unknown;
  replay_file?: string | undefined;
  replay_start?: number | undefined;
  replay_end?: number | undefined;
  replay_timeframe?: Timeframe | undefined;
}

const READING = { ...IST, ticks: true };

/** The file is read on a thread, because a long one would hold up other calls. */
async function readFile(path: string, names: string[], runtime: Runtime) {
  const located = await runtime.files.locate(path);
  const pool = await poolToRead(runtime, located);
  return pool.run('readSupplied', [located, READING, names], currentScope().signal);
}

/** A run's prices: the caller's own, BlinkX's candles, or the live feed. */
export async function openPrices(
  args: PriceArguments,
  symbolKeys: Map<string, string>,
  venue: BlinkxAccount,
  runtime: Runtime,
): Promise<PriceSource> {
  const {
    replay_json: json,
    replay_file: file,
    replay_start: start,
    replay_end: end,
    replay_timeframe: timeframe,
  } = args;
  if (json !== undefined && file !== undefined) throw invalidInput('Give replay_json or replay_file, not both.');
  if ((start ?? -Infinity) >= (end ?? Infinity)) {
    throw invalidInput('replay_start must be before replay_end, which is exclusive.');
  }
  const keys = namedKeys(args.code, symbolKeys);
  if (json !== undefined || file !== undefined) {
    if (timeframe)
      throw invalidInput("replay_timeframe goes with BlinkX's candles. Supplied prices are played as they are.");
    // A bhavcopy names its rows by symbol, and other data may by price key.
    const names = [...symbolKeys.keys(), ...keys];
    const data =
      file === undefined
        ? readCandles(json, { ...READING, wanted: wantedSymbols(names) })
        : await readFile(file, names, runtime);
    return suppliedReplay(data, symbolKeys, keys, args, { start, end });
  }
  if (start !== undefined) {
    const range = { start, end: end ?? istMidnight(start) + DAY, timeframe: timeframe ?? timeframeOf(MINUTE) };
    return historicalReplay(venue, range, keys, args);
  }
  if (end !== undefined || timeframe) throw invalidInput('replay_end and replay_timeframe need replay_start.');
  if (args.adjust || args.splits)
    throw invalidInput('adjust and splits need a replay. Live prices are never adjusted.');
  return new LivePrices(venue, runtime, keys);
}
