import type { CandleData } from '@marketglass/candles/read';
import { atOpenTimes, type CandleSeries } from '@marketglass/candles/series';
import { sliceBars } from '@marketglass/core/bars';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { DAY, isoTime } from '@marketglass/core/time';
import type { AdjustArguments } from '@marketglass/tools/backtest/data/adjust';
import { PRICE_KEY, priceKey, withoutSeries } from '@marketglass/venue-blinkx';
import { adjustForReplay } from './adjust-replay.ts';
import { firstFrom } from './played-prices.ts';
import { type PriceSeries, seriesOfBars, seriesOfTicks, withoutOpens } from './price-series.ts';
import { Replay } from './replay.ts';

function toPriceSeries({ bars, closeOnly, lacksOpens, timeframe }: CandleSeries, key: string): PriceSeries {
  if (closeOnly) return seriesOfTicks(bars, (timeframe?.ms ?? 0) >= DAY);
  if (timeframe && lacksOpens) return withoutOpens(seriesOfBars(bars, timeframe.ms));
  if (timeframe) return seriesOfBars(bars, timeframe.ms);
  const problem = `The candles of ${key} have no usual step, so it is unknown when each one closes`;
  throw invalidInput(`${problem}. Give evenly spaced candles, or rows of time and price.`);
}

function keyOf(symbol: string | undefined, symbolKeys: Map<string, string>, namedKeys: string[]): string {
  if (symbol === undefined) {
    const [only, ...others] = symbolKeys.size > 0 ? new Set(symbolKeys.values()) : namedKeys;
    if (only && others.length === 0) return only;
    throw invalidInput(
      'The prices do not say what they are of. Pass symbols with one entry, like {"RELIANCE": "2885_NSE"}.',
    );
  }
  const name = symbol.trim().toUpperCase().slice(0, 60);
  if (PRICE_KEY.test(name)) return name;
  return symbolKeys.get(withoutSeries(name)) ?? (/^-?\d+$/.test(name) ? priceKey(name, 'NSE') : name);
}

/** The rows to play: those from `start` to before `end`. */
export interface Dates {
  start?: number | undefined;
  end?: number | undefined;
}

/** Drops the rows from `end` on, and finds the first to play. Earlier ones are kept, as the strategy's history. */
function cutToDates(series: CandleSeries, { start = -Infinity, end = Infinity }: Dates) {
  const { bars, adjustedClose } = series;
  const indexOf = (time: number) => firstFrom((bar) => bars.time[bar], bars.time.length, time);
  const to = indexOf(end);
  return {
    ...series,
    bars: sliceBars(bars, 0, to),
    adjustedClose: adjustedClose?.subarray(0, to),
    from: indexOf(start),
  };
}

function noPricesError(series: CandleSeries[]) {
  const first = Math.min(...series.map(({ bars }) => bars.time[0] ?? Infinity));
  const last = Math.max(...series.map(({ bars }) => bars.time.at(-1) ?? -Infinity));
  const problem = 'No price lies from replay_start to before replay_end.';
  return invalidInput(`${problem} The data runs from ${isoTime(first)} to ${isoTime(last)}.`);
}

/** Builds a replay from the caller's own prices, which may take any form that a backtest's candles may. */
export function suppliedReplay(
  { series, warnings }: CandleData,
  symbolKeys: Map<string, string>,
  namedKeys: string[],
  adjustment: AdjustArguments,
  dates: Dates,
): Replay {
  const replay = new Replay();
  const all = series.map((one) => ({
    ...cutToDates(atOpenTimes(one, one.timeframe?.ms ?? 0), dates),
    key: keyOf(one.symbol, symbolKeys, namedKeys),
    barMs: one.timeframe?.ms ?? 0,
  }));
  const keyed = all.filter(({ bars, from }) => from < bars.time.length);
  if (keyed.length === 0) throw noPricesError(series);
  for (const { key } of all.filter((one) => !keyed.includes(one))) {
    replay.warnings.add(`${key} has no price from replay_start to before replay_end, and was left out.`);
  }
  const adjusted = adjustForReplay(replay, keyed, adjustment);
  for (const [index, { key, ...one }] of keyed.entries()) {
    if (replay.keys().includes(key)) throw invalidInput(`Two series are both for ${quote(key, 60)}. Keep one.`);
    replay.add(key, toPriceSeries({ ...one, bars: adjusted[index] ?? one.bars }, key), one.from);
  }
  for (const warning of warnings) replay.warnings.add(warning);
  for (const key of namedKeys.filter((key) => !replay.keys().includes(key))) {
    replay.complete = false;
    replay.warnings.add(`The call names ${key}, but the replay has no prices for it.`);
  }
  return replay;
}
