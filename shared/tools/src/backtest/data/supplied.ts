import { firstFrom } from '@marketglass/backtest/simulation/study';
import type { CandleData } from '@marketglass/candles/read';
import { atOpenTimes } from '@marketglass/candles/series';
import { sliceBars } from '@marketglass/core/bars';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { DAY, isoTime } from '@marketglass/core/time';
import type { Timeframe } from '@marketglass/core/timeframe';
import { gapWarnings } from '@marketglass/markets/candles/gaps';
import { clip } from '@marketglass/toolkit/table';
import { periodStart } from '../../period.ts';
import { chartOf, type StudyArguments } from '../arguments.ts';
import { adjustPrices } from './adjust.ts';
import { aboutSymbol, type History, type MarketHistory } from './history.ts';
import { canBuild, type Resampled, type Resampling, resampleSeries } from './resample-supplied.ts';
import { couldBeOneSession, gapsIn, marketCloses, opensAtLastClose, tradesOnSaturday } from './sessions.ts';
import { volumeShowsSplit } from './splits.ts';
import { chooseSeries, type NamedSeries, namesOption, namesStablecoinPair } from './symbols.ts';

const KEPT_AS_ENDS =
  "NinjaTrader stamps a bar with its end, so the times in this result are bars' ends, as in the file.";
const MOVED_TO_OPENS = "NinjaTrader stamps a bar with its end, so each time was moved back one bar, to the bar's open.";

interface Window {
  start?: number;
  end?: number;
}

/** The timeframe of the data itself. A stated one must be the same, or a multiple of it. */
function agreedTimeframe(series: NamedSeries[], stated: Timeframe | undefined, argument: string): Timeframe {
  const first = series.find((one) => one.timeframe);
  const timeframe = first?.timeframe ?? stated;
  if (!timeframe) throw invalidInput(`The data's times have no usual step. State it in ${argument}.`);
  const apart = (one?: NamedSeries) => `the bars of ${quote(one?.symbol, 40)} are ${one?.timeframe?.name} apart`;
  const odd = series.find((one) => one.timeframe && one.timeframe.ms !== timeframe.ms);
  if (odd) {
    throw invalidInput(
      `Some bars are ${timeframe.name} apart, but ${apart(odd)}. All symbols need the same timeframe.`,
    );
  }
  if (!stated || canBuild(stated, timeframe)) return timeframe;
  const advice = `Leave timeframe out, give a multiple of ${timeframe.name}, or supply ${stated.name} bars.`;
  throw invalidInput(`timeframe is ${stated.name}, but ${apart(first)}. ${advice}`);
}

function reachWarnings({ start, end }: Window, first: number, last: number, slackMs: number): string[] {
  return [
    ...(start !== undefined && first - start >= slackMs
      ? [`The data starts at ${isoTime(first)}, later than asked.`]
      : []),
    ...(end !== undefined && end - last > slackMs
      ? [`The data's last bar opens at ${isoTime(last)}, before end.`]
      : []),
  ];
}

/** How many bars open before `end`, leaving out one that has not closed. */
function closedBars(time: Float64Array, end: number | undefined, barMs: number) {
  const lastOpen = time.at(-1) ?? 0;
  const now = Date.now();
  const asked = firstFrom(time, end ?? Infinity);
  const isForming = asked === time.length && lastOpen <= now && now < lastOpen + barMs;
  return { count: asked - Number(isForming), isForming };
}

/** `period` counts back from `end`, or from the close of the last bar if that comes first. */
function windowOf(series: NamedSeries[], { period, start, end }: StudyArguments, barMs: number): Window {
  if (period === undefined) return { start, end };
  if (start !== undefined) throw invalidInput('Give period or start, not both.');
  const lastOpens = series.map(({ bars: { time } }) => time[closedBars(time, undefined, barMs).count - 1] ?? -Infinity);
  const afterLastOpen = (ms: number) => Math.min(end ?? Infinity, Math.max(...lastOpens) + ms);
  // The last bar may close in the next year, and belongs to the one that it opens in.
  return { start: periodStart(period, afterLastOpen(barMs), afterLastOpen(1)), end };
}

/** Whether bars that skip no weekend could still be a share's, because they are too long or too few to show one. */
function mayClose({ symbol, bars, lacksOpens }: NamedSeries, barMs: number): boolean {
  if (namesStablecoinPair(symbol)) return false;
  if (barMs > DAY) return !lacksOpens && !opensAtLastClose(bars);
  if (tradesOnSaturday(bars.time)) return false;
  // Within a day, only a jump across a long pause counts as a split, and the pause shows that the market closes.
  return barMs < DAY || volumeShowsSplit({ bars, barMs, zoneMinutes: 0 });
}

function toMarket(series: NamedSeries, window: Window, timeframe: Timeframe, closes: boolean, resampled?: Resampled) {
  const { symbol, bars: all, lacksOpens, lacksRange } = series;
  const firstOpen = all.time[0] ?? 0;
  const lastOpen = all.time.at(-1) ?? 0;
  const { count, isForming } = closedBars(all.time, window.end, timeframe.ms);
  const bars = sliceBars(all, 0, count);
  const first = firstFrom(bars.time, window.start ?? -Infinity);
  if (first >= bars.time.length) {
    const span = `from ${isoTime(firstOpen)} to ${isoTime(lastOpen)}`;
    throw invalidInput(`No closed bar of ${quote(symbol, 40)} lies in the time asked for. The data runs ${span}.`);
  }
  const holes = resampled?.holes(window.start ?? -Infinity, window.end ?? Infinity);
  const gaps = holes?.gaps ?? gapsIn(bars.time.subarray(first), timeframe.ms, closes);
  const market: MarketHistory = {
    symbol,
    kind: null,
    bars,
    first,
    lacksOpens,
    lacksRange,
    adjustedClose: series.adjustedClose,
    maySplit: !namesOption(symbol) && (closes || mayClose(series, timeframe.ms)),
    gaps,
    funding: [],
    fundingCover: 'left_out',
  };
  const warnings = [
    ...(holes?.warnings ?? gapWarnings('The data', gaps, timeframe)),
    ...reachWarnings(window, firstOpen, lastOpen, timeframe.ms * (closes ? 5 : 1)),
    ...(isForming ? [`The bar at ${isoTime(lastOpen)} has not closed, and was left out.`] : []),
    ...(lastOpen > Date.now()
      ? [`The data runs to ${isoTime(lastOpen)}, which is in the future. Check its times.`]
      : []),
  ];
  return { market, warnings };
}

/** Adjusts the bars before it joins them, since a split may fall inside a longer bar. */
function resampleAll(
  series: NamedSeries[],
  closing: boolean[],
  args: StudyArguments,
  target: Omit<Resampling, 'closes'>,
) {
  const { part, timeframe, zoneMinutes } = target;
  const parts = series.map((one, at) => {
    const { market } = toMarket(one, {}, part, closing[at] ?? false);
    return { ...market, maySplit: market.maySplit ?? false, barMs: part.ms, zoneMinutes, from: 0 };
  });
  const { bars, note, includesDividends } = adjustPrices(parts, args);
  const resampled = series.map((one, at) =>
    resampleSeries({ ...one, bars: bars[at] ?? one.bars }, { ...target, closes: closing[at] ?? false }),
  );
  const assumptions = {
    resampling: `The ${timeframe.name} bars are built from the data's ${part.name} bars.`,
    ...(note && { adjustment: note }),
  };
  return { resampled, notes: { builtFrom: part, assumptions, includesDividends } };
}

/** The caller's own candles, in the stated timeframe and cut to the window. Bars before it warm the indicators up. */
export function suppliedHistory(
  data: CandleData,
  args: StudyArguments,
  stated: Timeframe | undefined,
  zoneMinutes: number,
): History {
  const warnings = [...data.warnings];
  const { symbols, symbolsName, timeframeName } = chartOf(args);
  const chosen = chooseSeries(data.series, symbols, symbolsName);
  const part = agreedTimeframe(chosen, stated, timeframeName);
  const timeframe = stated ?? part;
  // Rules on the file's own bars never read the clock, so their trades can be looked up in the file.
  const readsClock = timeframe.ms > part.ms || (args.pine ?? args.pine_file) !== undefined;
  const written = readsClock ? chosen.map((one) => atOpenTimes(one, part.ms)) : chosen;
  if (chosen.some(({ isEndStamped }) => isEndStamped)) warnings.push(readsClock ? MOVED_TO_OPENS : KEPT_AS_ENDS);
  const closing = written.map(({ bars }) => marketCloses(bars.time, part.ms));
  const longer =
    timeframe.ms > part.ms ? resampleAll(written, closing, args, { part, timeframe, zoneMinutes }) : undefined;
  const series = longer?.resampled.map((one) => one.series) ?? written;
  const window = windowOf(series, args, timeframe.ms);
  const markets = series.map((one, at) => {
    const { market, warnings: own } = toMarket(one, window, timeframe, closing[at] ?? false, longer?.resampled[at]);
    warnings.push(...aboutSymbol(one.symbol, series.length, own));
    return market;
  });
  const origin =
    args.exchange === undefined ? '' : `, which the call says is from ${args.exchange}; nothing was fetched`;
  const source = args.ohlcv_file === undefined ? `ohlcv_json${origin}` : `the file ${clip(args.ohlcv_file, 200)}`;
  const hoursUnknown = written.every(
    ({ symbol, bars }) => !namesStablecoinPair(symbol) && couldBeOneSession(bars.time, part.ms),
  );
  return { markets, timeframe, closes: closing.every(Boolean), hoursUnknown, source, warnings, ...longer?.notes };
}
