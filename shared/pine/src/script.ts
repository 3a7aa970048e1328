import type { BrokerSettings } from './broker/settings.ts';
import type { BrokerResult } from './broker/trade.ts';
import type { Chart } from './chart.ts';

export type InputValue = number | string | boolean;

/** Values by `Input.id`. An input that is left out keeps its default. */
export type InputValues = Readonly<Record<string, InputValue>>;

/** One `input.*` call. A source is given by name, such as `hl2`, and an enum by its member's name. */
export interface Input {
  id: string;
  title: string | undefined;
  variable: string | undefined;
  type: 'int' | 'float' | 'bool' | 'string' | 'source' | 'timeframe' | 'session' | 'symbol' | 'time' | 'color' | 'enum';
  default: InputValue;
  options?: readonly InputValue[] | undefined;
  min?: number | undefined;
  max?: number | undefined;
  line: number;
}

/** The bars that a `request.security` call reads. */
export interface DataRequest {
  /** As the script spells it. Null for the chart's own symbol. */
  symbol: string | null;
  timeframe: string;
  line: number;
  /** Set if the script may never make the request. The run is refused only if it does, and has no bars for it. */
  isOptional?: boolean | undefined;
}

export interface RunOptions {
  chart: Chart;
  inputs: InputValues;
  /** Bars for a request. Without them, the chart's own symbol is resampled and another symbol is refused. */
  requested?: ((request: DataRequest) => Chart | undefined) | undefined;
  /** The script runs from bar 0, places no order before `from`, and stops before `to`. */
  from: number;
  to: number;
  /** Replaces what the `strategy()` call says. */
  overrides?: Partial<BrokerSettings> | undefined;
  /** Keeps each plot's value on every bar. Otherwise only the last one is kept. */
  keepPlots?: boolean | undefined;
}

/** Where runs keep series for each other. It may forget any of them, but only in `set`. */
export interface SeriesStore {
  get(key: string): Float64Array | undefined;
  /** Room for a series, which need not hold zeros. */
  allocate(length: number): Float64Array;
  set(key: string, values: Float64Array): void;
}

export interface Plot {
  title: string;
  /** How many bars to the right the script draws it. `last` and `values` have been moved by that. */
  offset: number;
  last: number;
  /** Indexed like the chart's bars. */
  values?: Float64Array | undefined;
}

export interface RunResult {
  plots: Plot[];
  logs: { bar: number; level: 'info' | 'warning' | 'error'; message: string }[];
  /** The lines of `request.security` calls that gave the script a value before it could have been known. */
  linesReadingFuture: number[];
  /** Undefined for an indicator. */
  broker: BrokerResult | undefined;
  /** What the `strategy()` call said, with the overrides. */
  settings: BrokerSettings;
}

/** A compiled script. It can be run any number of times, and runs share no state. */
export interface Script {
  kind: 'strategy' | 'indicator';
  version: 5 | 6;
  title: string;
  /** Whether it asks for its plots to lie over the prices. */
  isOverlay: boolean;
  inputs: readonly Input[];
  /** Every built-in function and variable that the script names. */
  builtinsUsed: ReadonlySet<string>;
  /** What the `strategy()` call says, with TradingView's defaults. */
  settings(inputs: InputValues): BrokerSettings;
  /** The data that the script will ask for. It needs no bars. */
  requests(inputs: InputValues, chart: Omit<Chart, 'bars'>): DataRequest[];
  run(options: RunOptions): RunResult;
  /**
   * A `run` for many runs whose inputs differ only in those with the `varied` ids. It gives the same results, but works
   * out an indicator only once for each value of the inputs that it depends on.
   */
  sharing(varied: readonly string[], store: SeriesStore): Script['run'];
}
