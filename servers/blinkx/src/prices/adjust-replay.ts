import type { Bars } from '@marketglass/core/bars';
import { type AdjustArguments, adjustPrices } from '@marketglass/tools/backtest/data/adjust';
import { namesOption } from '@marketglass/tools/backtest/data/symbols';
import { IST } from '@marketglass/venue-blinkx';
import type { Replay } from './replay.ts';

/** A derivative's key does not say whether it is an option's, and an option may halve overnight. */
const DERIVATIVE_KEY = /_(NFO|BFO|NCD|MFO)$/;

export interface ReplayBars {
  key: string;
  /** The symbol that the data gives, if any. */
  symbol?: string;
  bars: Bars;
  /** Zero for ticks. */
  barMs: number;
  adjustedClose?: Float64Array;
  /** The first bar that is played. Those before it are history. */
  from?: number;
}

/** Adjusts each key's bars for splits, as a backtest does, and adds a warning that says what was changed. */
export function adjustForReplay(replay: Replay, series: ReplayBars[], args: AdjustArguments): Bars[] {
  const markets = series.map(({ key, symbol = key, from = 0, ...prices }) => ({
    ...prices,
    ...IST,
    symbol: key,
    maySplit: !DERIVATIVE_KEY.test(key) && !namesOption(symbol),
    from,
  }));
  const { bars, note } = adjustPrices(markets, args);
  if (note && args.adjust !== false) replay.warnings.add(note);
  return bars;
}
