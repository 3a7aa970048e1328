import type { Context } from '../builtins/builtin.ts';
import type { Node, NodeOf } from '../check/tree.ts';
import type { Budget } from '../runtime/budget.ts';

export type RequestSite = NodeOf<'request'>;

export type RequestCall = (
  symbol: string | null,
  timeframe: string | null,
  hasGaps: boolean,
  looksAhead: boolean,

  barCount: number,
) => unknown;

/** A shared series' values on every bar, which a run either records or plays back. */
export interface Tape {
  values: Float64Array;
  isRecording: boolean;
}

/** What a program is joined to for one run on one chart. */
export interface Environment {
  context: Context;
  budget: Budget;
  /** In the order of the script's inputs. */
  inputs: readonly unknown[];
  request(site: RequestSite): RequestCall;
  tapes?: ReadonlyMap<Node, Tape> | undefined;
}

/** Makes one value of the table that generated code refers to by number. */
export interface Link {
  line: number;
  create(environment: Environment): unknown;
}

/** Where a running program keeps what outlasts one calculation. */
export interface State {
  numbers: Float64Array;
  objects: unknown[];
  /** `varip` variables, which are never rolled back. */
  lasting: unknown[];
  /** The current line comes first. The rest say whether each `var` has been set. */
  counters: Int32Array;
  /** How many bars of history each series has, for those that may skip a bar. */
  filledBars: Int32Array;
  plots: Float64Array;
  plotOffsets: Float64Array;
}

/** A program that has been joined to a run. */
export interface Calculator {
  /** Returns what the script yields. */
  oneBar(bar: number): unknown;
  /** Also gives each bar its share of the budget. */
  allBars(from: number, to: number): void;
}

/** Generated code. */
export interface Program {
  links: readonly Link[];
  sizes: Record<keyof State, number>;
  /** How many nodes it was made from. */
  size: number;
  /** The steps that every bar takes, whichever branches and loops run. */
  leastSteps: number;
  requests: readonly RequestSite[];
  start(links: unknown[], state: State, environment: Environment): Calculator;
}
