import type { Bars } from '@marketglass/core/bars';
import type { Tariff } from '@marketglass/core/tariff';
import type { SymbolInfo } from '@marketglass/pine/chart';

interface FundingPayment {
  time: number;
  /** The fraction of a long position's value that it pays. */
  rate: number;
}

/** What a market is called, and the steps in which it trades. */
export type Terms = SymbolInfo;

/** Candles that a strategy reads but does not trade. */
export interface Feed {
  /** As in the strategy's request. */
  symbol: string | null;
  barMs: number;
  bars: Bars;
  terms: Terms;
}

export interface Market {
  symbol: string;
  /** The warm-up, then the traded window. */
  bars: Bars;
  /** The window's first bar. */
  first: number;
  /** Oldest first. Empty where none is charged. */
  funding: readonly FundingPayment[];
  /** The venue's own fee for this market, as a fraction a side, where it is known. */
  takerFee?: number | null;
  /** A broker's dated charges, which a strategy that names no fee pays in place of a fraction. */
  tariff?: Tariff | undefined;
  /** True when the data gave no opens, so that each bar's close stands in for its open. */
  lacksOpens?: boolean;
  isFetched?: boolean;
  /** Set for a strategy that has `feeds`, which is the only kind to read them. */
  terms?: Terms;
  feeds?: Feed[];
}

/** Everything about a run but its strategy. */
export interface Study {
  markets: Market[];
  barMs: number;
  fill: 'next_open' | 'close';
  startingBalance: number;
  /** NaN where the data cannot show it, which makes every yearly figure null. */
  periodsPerYear: number;
  wholeShares: boolean;
}

/** Bars from `from` to before `to`. */
export interface Span {
  from: number;
  to: number;
}

/** A span that is traded in one go. */
export interface Leg extends Span {
  /** Closes a position at the last close, with its costs, where a backtest would leave it open. */
  endsFlat?: boolean | undefined;
}

/** The index of the first of the ascending `times` that is at or after `time`. */
export function firstFrom(times: Float64Array, time: number): number {
  let low = 0;
  for (let high = times.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (times[middle]! < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The open times at which any of the markets has a bar in the window. */
export function timelineOf(markets: readonly Market[]): Float64Array {
  const windows = markets.map(({ bars, first }) => bars.time.subarray(first));
  if (windows.length === 1) return windows[0]!;
  const all = new Float64Array(windows.reduce((total, times) => total + times.length, 0));
  let filled = 0;
  for (const times of windows) {
    all.set(times, filled);
    filled += times.length;
  }
  return all.sort().filter((time, index) => index === 0 || time !== all[index - 1]);
}
