import type { CandleData } from '@marketglass/candles/read';
import type { CandleSeries } from '@marketglass/candles/series';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import type { AdjustArguments } from '@marketglass/tools/backtest/data/adjust';
import { PRICE_KEY, priceKey, withoutSeries } from '@marketglass/venue-blinkx';
import { adjustForReplay } from './adjust-replay.ts';
import { Replay } from './replay.ts';
import { type Tape, tapeOfBars, tapeOfTicks, withoutOpens } from './tape.ts';

function tapeOf({ bars, closeOnly, lacksOpens, timeframe }: CandleSeries, key: string): Tape {
  if (closeOnly) return tapeOfTicks(bars);
  if (timeframe && lacksOpens) return withoutOpens(tapeOfBars(bars, timeframe.ms));
  if (timeframe) return tapeOfBars(bars, timeframe.ms);
  const problem = `The candles of ${key} have no usual step, so it is unknown when each one closes`;
  throw invalidInput(`${problem}. Give evenly spaced candles, or rows of time and price.`);
}

function keyOf(symbol: string | undefined, ties: Map<string, string>, namedKeys: string[]): string {
  if (symbol === undefined) {
    const [only, ...others] = ties.size > 0 ? new Set(ties.values()) : namedKeys;
    if (only && others.length === 0) return only;
    throw invalidInput(
      'The prices do not say what they are of. Pass symbols with one entry, like {"RELIANCE": "2885_NSE"}.',
    );
  }
  const name = symbol.trim().toUpperCase().slice(0, 60);
  if (PRICE_KEY.test(name)) return name;
  return ties.get(withoutSeries(name)) ?? (/^-?\d+$/.test(name) ? priceKey(name, 'NSE') : name);
}

/** From the caller's own prices, in any form that a backtest's candles may take. */
export function suppliedReplay(
  { series, warnings }: CandleData,
  ties: Map<string, string>,
  namedKeys: string[],
  adjustment: AdjustArguments,
): Replay {
  const replay = new Replay();
  const keyed = series.map((one) => ({
    ...one,
    key: keyOf(one.symbol, ties, namedKeys),
    barMs: one.timeframe?.ms ?? 0,
  }));
  const adjusted = adjustForReplay(replay, keyed, adjustment);
  for (const [at, { key, ...one }] of keyed.entries()) {
    if (replay.keys().includes(key)) throw invalidInput(`Two series are both for ${quote(key, 60)}. Keep one.`);
    replay.add(key, tapeOf({ ...one, bars: adjusted[at] ?? one.bars }, key));
  }
  for (const warning of warnings) replay.warnings.add(warning);
  for (const key of namedKeys.filter((key) => !replay.keys().includes(key))) {
    replay.complete = false;
    replay.warnings.add(`The call names ${key}, but the replay has no prices for it.`);
  }
  return replay;
}
