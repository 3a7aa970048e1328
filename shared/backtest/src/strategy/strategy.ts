import type { Column } from '../indicators/indicator.ts';
import type { Sink, TradeTotals } from '../simulation/sink.ts';
import type { Leg, Study, Terms } from '../simulation/study.ts';
import type { Grid } from '../sweep/grid.ts';
import type { Parameter, Values } from './parameter.ts';

/**
 * A compiled strategy of any kind. Reports, sweeps, walk-forward tests and the tools know nothing else about it.
 * It holds closures, so it never crosses threads: each thread compiles the source for itself.
 */
export interface Strategy {
  /** Finds a parameter by any spelling of its name. An unknown name is refused, with the valid ones. */
  parameter(name: string): Parameter;
  /** Refuses values that are each valid but cannot go together. */
  check?(values: Values): void;
  needs(values: Values): Needs;
  /** The other candles that it reads beside those of a market with these terms. */
  feeds?(values: Values, terms: Terms, barMs: number): FeedRequest[];
  describe(values: Values, study: Study): Description;
  /** Readies the strategy for a study's markets. Work that a grid's combinations can share is kept in the runner. */
  load(study: Study, grid?: Grid): Runner;
  /** Puts one time limit on some work, in place of the limit that each run in it would have. */
  guard?<Result>(work: () => Result): Result;
  /** Says why varying a parameter changes nothing in this grid, if that is so. */
  whyUnused?(grid: Grid, parameter: { id: string; path: string }): string | undefined;
  /** Warns of a sweep's winner whose values turn the strategy into something that its author did not mean. */
  winnerWarnings?(values: Values): string[];
}

/** What a strategy needs from the candles. */
export interface Needs {
  columns: readonly Column[];
  /** How many bars must come before the first one that is traded. */
  warmUpBars: number;
  /** Set by a strategy that names its own. */
  startingBalance?: number | undefined;
}

export interface FeedRequest {
  /** As the strategy spells it. Null for the traded market. */
  symbol: string | null;
  barMs: number;
  warmUpBars: number;
  /** Whether a run may never read it, so that a symbol which cannot be had is no reason to refuse yet. */
  isOptional: boolean;
  /** Where the strategy asks for it, for an error message. */
  place: string;
}

/** What a result says about a strategy, whatever its trades were. */
export interface Description {
  name: string | undefined;
  direction: 'long' | 'short' | 'both';
  /** When and at what price orders are filled, in a sentence or two. */
  fillRule: string;
  /** A fraction a side. With null, each market pays its own. */
  fees: number | null;
  slippage: number;
  /** True where a position may be larger than the account, and may meet a margin call. */
  modelsMargin?: boolean;
  /** Entries that add to the result's `assumptions`, or replace the usual ones. */
  assumptions?: Record<string, string | number | null>;
  /** About settings that are valid but look like mistakes. */
  warnings: string[];
}

export interface Runner {
  /** The answer may be run any number of times, until `prepare` is called again. */
  prepare(values: Values): PreparedRun;
}

export interface Tradable {
  /**
   * Trades one of the study's markets over a leg of that market's own bars. It starts with no position and with the
   * equity that the sink has reached, and reports every bar and trade to the sink.
   */
  run(market: number, leg: Leg, sink: Sink): void;
}

/** A strategy with its data and its values settled. */
export interface PreparedRun extends Tradable {
  /** The same trades with every known cost, where the run itself leaves some out. Verdicts are on this. */
  afterCosts?: Tradable | undefined;
  /** Whether the latest run used a value before it could have been known. */
  readsFuture?(): boolean;
  /** Warns of what flatters the latest run. */
  caveats?(): string[];
  /** Explains a run over the study's whole window, given the totals of its trades. */
  explain(trades: TradeTotals): Explanation;
  /** What the strategy draws on one market, after a run over the whole window. */
  plotLines(market: number): PlotLine[];
}

export interface PlotLine {
  name: string;
  /** One for each of the market's bars, the warm-up included. */
  values: Float64Array;
  /** Undefined for a line that lies over the prices. */
  pane: string | undefined;
}

export interface Explanation {
  /** The cause to give if there was no trade. */
  whyNoTrades: string;
  /** Warns of parts of the strategy that never acted. They are given only if there was a trade. */
  idleWarnings: string[];
  warnings: string[];
  /** Tables that only this kind of strategy has, by their key in the result. */
  tables: Record<string, Record<string, string | number | null>[]>;
  /** The last value of each line that the strategy draws, by its title. */
  plots?: Record<string, number | null>;
}
