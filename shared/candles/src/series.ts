import { type Bars, sliceBars } from '@marketglass/core/bars';
import { DAY, isoTime } from '@marketglass/core/time';
import { type Timeframe, timeframeOf } from '@marketglass/core/timeframe';
import type { Draft, Tally } from './draft.ts';
import type { Table } from './layout.ts';
import { inTimeOrder } from './order.ts';
import { settleRepeatedHours } from './repeated-hour.ts';
import { inferTimeframe } from './spacing.ts';

export interface CandleSeries {
  /** As the data spells it; undefined where it names none. */
  symbol: string | undefined;
  /** The symbol is CoinGecko's id for a coin, such as `bitcoin`, and not a ticker. */
  isCoinId?: boolean;
  /** Each time is its bar's end, and not its open. */
  isEndStamped?: boolean;
  /** As written. Never empty. */
  bars: Bars;
  /** One for each bar, where the data has such a column. NaN where a cell is empty. */
  adjustedClose?: Float64Array;
  /** Undefined for a lone bar, or for times with no usual step. */
  timeframe: Timeframe | undefined;
  /** The data had one price a row, which stands as open, high, low and close. */
  closeOnly: boolean;
  lacksOpens: boolean;
  /** The data had no highs or no lows, so the open and the close stand in for them. */
  lacksRange: boolean;
}

/** CoinGecko's bars beyond a month are this long, and no exchange's are. */
const COINGECKO_TIMEFRAME = '4d';

export function tallied({ count, firstRow }: Tally, what: string): string[] {
  if (count === 0) return [];
  return [`${count === 1 ? `Row ${firstRow}` : `${count} rows, from row ${firstRow}`}: ${what}.`];
}

/** Moves close times to open times, and drops the live price that ends a market chart. */
function correctCoinGeckoTimes(series: CandleSeries, { shape, isCoinId }: Table): string[] {
  const { bars, timeframe } = series;
  if (shape === 'five_numbers' && timeframe && (isCoinId || timeframe.name === COINGECKO_TIMEFRAME)) {
    bars.time = bars.time.map((time) => time - timeframe.ms);
    return [`These rows are CoinGecko's, whose times are bar closes, so each was moved back ${timeframe.name}.`];
  }
  if (shape !== 'coingecko_prices') return [];
  const settled = inferTimeframe(bars.time.subarray(0, -1));
  const [before = 0, last = 0] = bars.time.subarray(-2);
  if (!settled || last - before >= 0.8 * settled.ms) return [];
  Object.assign(series, { bars: sliceBars(bars, 0, -1), timeframe: settled });
  return [`The last price, at ${isoTime(last)}, was left out: its ${settled.name} bar was unfinished.`];
}

function missingColumnWarnings({ columns }: Draft, closeOnly: boolean): string[] {
  if (closeOnly) {
    return ['The data has closes only, so fills, stops and targets see only closes and miss any move within a bar.'];
  }
  const range = columns.high === undefined || columns.low === undefined;
  return [
    ...(columns.open === undefined ? ["The data has no opens, so each bar's close stands in for its open."] : []),
    ...(range ? ['The data lacks highs or lows, so stops and targets miss moves beyond the open and the close.'] : []),
  ];
}

export function finishSeries(draft: Draft, table: Table, ticks: boolean): { series: CandleSeries; warnings: string[] } {
  const { open, high, low } = draft.columns;
  const closeOnly = open === undefined && high === undefined && low === undefined;
  settleRepeatedHours(draft);
  const { bars: columns, repeats, shuffled } = inTimeOrder(draft, ticks && closeOnly);
  const { adjustedClose, quoteVolume, askOpen, askHigh, askLow, askClose, ...plainBars } = columns;
  const bars: Bars = {
    ...plainBars,
    ...(!quoteVolume.every(Number.isNaN) && { quoteVolume }),
    ...(draft.columns.ask && { ask: { open: askOpen, high: askHigh, low: askLow, close: askClose } }),
  };
  const isDaily = table.isDaily && bars.time.every((time) => (time - (bars.time[0] ?? 0)) % DAY === 0);
  const estimatesVolume = draft.columns.volume === undefined && draft.columns.quoteVolume !== undefined;
  const series = {
    symbol: draft.symbol,
    isCoinId: table.isCoinId,
    isEndStamped: table.isEndStamped,
    bars,
    adjustedClose: adjustedClose.every(Number.isNaN) ? undefined : adjustedClose,
    timeframe: isDaily ? timeframeOf(DAY) : inferTimeframe(bars.time),
    closeOnly,
    lacksOpens: open === undefined,
    lacksRange: high === undefined || low === undefined,
  };
  const warnings = [
    ...(ticks ? [] : missingColumnWarnings(draft, closeOnly)),
    ...(estimatesVolume ? ['The data has only a quote volume, so volume is estimated from it and the prices.'] : []),
    ...correctCoinGeckoTimes(series, table),
    ...(shuffled ? ['The rows were not in time order, and were sorted.'] : []),
    ...tallied(repeats, 'the same bar again, counted once'),
    ...tallied(draft.withoutPrices, 'no prices, left out'),
    ...tallied(draft.widened, 'the open or close is just outside the high and low, which were widened to hold it'),
  ];
  return { series, warnings };
}

/** The series with each bar under its opening time. */
export function atOpenTimes<Series extends CandleSeries>(series: Series, barMs: number): Series {
  if (!series.isEndStamped) return series;
  return { ...series, isEndStamped: false, bars: { ...series.bars, time: series.bars.time.map((end) => end - barMs) } };
}
