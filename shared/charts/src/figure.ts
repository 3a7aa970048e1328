// The one description of a figure. It is plain data, and is drawn as a PNG or as an interactive page.
// Times are epoch milliseconds, oldest first. Text is shown as text, whatever it holds.

/** A null, or a value that is not finite, is a gap. */
export type Values = ArrayLike<number | null>;

/** Every part but the title is optional. Prices, equity and lines share one time axis. */
export interface Figure {
  /** What the figure is of: a strategy's, a run's or a file's name. */
  title: string;
  subtitle?: string | undefined;
  /** Puts "Simulated data" before the title, since a picture may be shared without its result. */
  isSimulated: boolean;
  /** Of the equity and of the trades' profit. The figure says so if it is not known. */
  currency?: string | null | undefined;
  /** How far the market's clock is ahead of UTC. */
  zoneMs?: number | undefined;
  /** The headline figures. The PNG has room for the first six. */
  stats?: readonly Stat[] | undefined;
  /** One for each symbol. The PNG shows the first, and the page offers a choice. */
  prices?: readonly Prices[] | undefined;
  equity?: Equity | undefined;
  /** Marked on their symbol's prices, or on the equity where there are none. The page also lists them. */
  trades?: readonly Trade[] | undefined;
  /** Other series over time, such as the runs of a comparison. */
  lines?: readonly LinePanel[] | undefined;
  /** Drawn as a calendar of returns. */
  months?: readonly MonthReturn[] | undefined;
  /** The calendar's last column. */
  years?: readonly YearReturn[] | undefined;
  heatMap?: HeatMap | undefined;
  bars?: readonly BarPanel[] | undefined;
  /** On the page only: drawdowns, holdings, logs and the like. */
  tables?: readonly Table[] | undefined;
  /** What the reader must know, such as that a curve is thinned or an account is missing. */
  notes?: readonly string[] | undefined;
}

export interface Stat {
  label: string;
  /** Null is shown as a dash. */
  value: number | string | null;
  /** `%`, or a currency. */
  unit?: string | null | undefined;
  /** Shows the sign, and colours a gain or a loss. */
  isChange?: boolean | undefined;
}

export interface Series {
  name: string;
  time: ArrayLike<number>;
  values: Values;
}

/** Candles by their open times. Without `open`, `high` and `low`, the closes are drawn as a line. */
export interface Prices {
  symbol: string;
  /** What the prices are quoted in. */
  currency?: string | null | undefined;
  time: ArrayLike<number>;
  open?: Values | undefined;
  high?: Values | undefined;
  low?: Values | undefined;
  close: Values;
  volume?: Values | undefined;
  plots?: readonly Plot[] | undefined;
}

/** What a strategy computed, with one value for each candle. */
export interface Plot {
  name: string;
  values: Values;
  /** Plots that name the same pane share it, beneath the candles. Without one, a plot lies over them. */
  pane?: string | undefined;
}

export interface Equity {
  /** By default "Strategy". */
  name?: string | undefined;
  time: ArrayLike<number>;
  values: Values;
  /** The first peak, and what returns are measured from. By default the first value. */
  startingBalance?: number | undefined;
  /** What the same starting balance would be worth in the benchmark. Its times may differ from the equity's. */
  benchmark?: Series | undefined;
  /** Percent below the peak, of either sign. Give it with a thinned curve, whose own peaks may be missing. */
  drawdownPct?: Values | undefined;
}

export interface Trade {
  /** May be left out where the figure has one symbol. */
  symbol?: string | undefined;
  side: 'long' | 'short';
  quantity?: number | null | undefined;
  entryTime: number;
  entryPrice?: number | null | undefined;
  /** Null while the position is open. */
  exitTime: number | null;
  exitPrice?: number | null | undefined;
  /** In the figure's currency. */
  pnl: number | null;
  returnPct?: number | null | undefined;
  /** Why it was opened or closed: a reason, an order's name or a tag. */
  note?: string | null | undefined;
}

/** Series on one axis. A series' colour follows from its place, so keep the order from panel to panel. */
export interface LinePanel {
  title: string;
  /** `%`, or a currency. */
  unit?: string | null | undefined;
  series: readonly Series[];
}

interface PeriodReturn {
  returnPct: number | null;
  /** The curve covers only a part of the period. */
  isPartial?: boolean | undefined;
}

export interface MonthReturn extends PeriodReturn {
  /** As `2024-01`. */
  month: string;
}

export interface YearReturn extends PeriodReturn {
  year: number;
}

interface HeatAxis {
  name: string;
  values: readonly (number | string)[];
}

/** One figure over two parameters. */
export interface HeatMap {
  valueName: string;
  x: HeatAxis;
  y: HeatAxis;
  /** Row by row: the figure for the `column`th x and the `row`th y is at `row * x.values.length + column`. */
  values: Values;
  lowerIsBetter?: boolean | undefined;
  /** The cell to outline. */
  best?: { column: number; row: number } | undefined;
}

export interface Bar {
  label: string;
  value: number | null;
}

export interface BarPanel {
  title: string;
  /** `%`, or a currency. */
  unit?: string | null | undefined;
  /**
   * - `month`, `day`: columns labelled as `2024-01` or `2024-01-31`. A period that has no bar keeps its place.
   * - `step`: columns in the order given, such as a parameter's values.
   * - `name`: rows in the order given, such as symbols or accounts.
   */
  by: 'month' | 'day' | 'step' | 'name';
  /** Colours gains green and losses red. Other bars are blue. */
  isChange?: boolean | undefined;
  bars: readonly Bar[];
}

export type Cell = string | number | boolean | null;

/** A result's table with a title. */
export interface Table {
  title: string;
  columns: readonly string[];
  rows: readonly (readonly Cell[])[];
}

/** The label is first, as long titles are cut. */
export const titleOf = ({ title, isSimulated }: Figure) => (isSimulated ? `Simulated data · ${title}` : title);
