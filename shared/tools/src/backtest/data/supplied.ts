import { firstFrom } from '@marketglass/backtest/simulation/study';
import { MOST_SYMBOLS } from '@marketglass/backtest/strategy/config';
import type { CandleData } from '@marketglass/candles/files/read';
import type { CandleSeries } from '@marketglass/candles/files/series';
import { lettersOf } from '@marketglass/candles/sources/symbols';
import { sliceBars } from '@marketglass/core/bars';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { suggest } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { isoTime } from '@marketglass/core/time';
import type { Timeframe } from '@marketglass/core/timeframe';
import { gapWarnings } from '@marketglass/exchange/candles/gaps';
import { clip } from '@marketglass/toolkit/table';
import type { StudyArguments } from '../arguments.ts';
import { aboutSymbol, type History, type MarketHistory } from './history.ts';
import { gapsIn, marketCloses } from './sessions.ts';

type Named = CandleSeries & { symbol: string };

const UNNAMED = 'supplied';

function chooseSeries(all: CandleSeries[], wanted: string[], warnings: string[]): Named[] {
  const names = all.map(({ symbol }) => clip(symbol ?? UNNAMED, 60));
  if (wanted.length === 0) {
    if (all.length <= MOST_SYMBOLS) return all.map((series, at) => ({ ...series, symbol: names[at] ?? UNNAMED }));
    const sizes = `The data has ${all.length} symbols, and a run takes at most ${MOST_SYMBOLS}`;
    throw new CodedError('limit_exceeded', `${sizes}. Choose some in strategy_config.symbols.`);
  }
  const taken = new Set<CandleSeries>();
  return wanted.map((symbol) => {
    const named =
      all.find((series) => series.symbol === symbol) ??
      all.find((series) => lettersOf(series.symbol ?? '') === lettersOf(symbol));
    const series = named ?? (all.length === 1 && wanted.length === 1 ? all[0] : undefined);
    if (!series) throw invalidInput(`The data has no candles for ${quote(symbol, 40)}. ${suggest(symbol, names)}`);
    if (taken.has(series)) throw invalidInput(`${quote(symbol, 40)} is in symbols twice. Keep one.`);
    taken.add(series);
    if (!named && series.symbol) warnings.push(`The data names ${quote(series.symbol, 40)}, not ${quote(symbol, 40)}.`);
    return { ...series, symbol };
  });
}

function agreedTimeframe(series: Named[], stated: Timeframe | undefined): Timeframe {
  const timeframe = stated ?? series.find((one) => one.timeframe)?.timeframe;
  if (!timeframe) throw invalidInput("The data's times have no usual step. State it in strategy_config.timeframe.");
  const odd = series.find((one) => one.timeframe && one.timeframe.ms !== timeframe.ms);
  if (!odd) return timeframe;
  const found = `the bars of ${quote(odd.symbol, 40)} are ${odd.timeframe?.name} apart`;
  throw invalidInput(
    stated
      ? `timeframe is ${stated.name}, but ${found}. Leave timeframe out, or supply ${stated.name} bars.`
      : `Some bars are ${timeframe.name} apart, but ${found}. All symbols need the same timeframe.`,
  );
}

function reachWarnings({ start, end }: StudyArguments, first: number, last: number, slackMs: number): string[] {
  return [
    ...(start !== undefined && first - start >= slackMs ? [`The data starts at ${isoTime(first)}, after start.`] : []),
    ...(end !== undefined && end - last > slackMs
      ? [`The data's last bar opens at ${isoTime(last)}, before end.`]
      : []),
  ];
}

function toMarket(
  { symbol, bars: all, lacksOpens }: Named,
  args: StudyArguments,
  timeframe: Timeframe,
  closes: boolean,
) {
  const [firstOpen = 0, lastOpen = 0] = [all.time[0], all.time.at(-1)];
  const now = Date.now();
  const asked = firstFrom(all.time, args.end ?? Infinity);
  const isForming = asked === all.time.length && lastOpen <= now && now < lastOpen + timeframe.ms;
  const bars = sliceBars(all, 0, asked - +isForming);
  const first = firstFrom(bars.time, args.start ?? -Infinity);
  if (first >= bars.time.length) {
    const span = `from ${isoTime(firstOpen)} to ${isoTime(lastOpen)}`;
    throw invalidInput(`No closed bar of ${quote(symbol, 40)} lies between start and end. The data runs ${span}.`);
  }
  const gaps = gapsIn(bars.time.subarray(first), timeframe.ms, closes);
  const market: MarketHistory = {
    symbol,
    kind: null,
    bars,
    first,
    lacksOpens,
    gaps,
    funding: [],
    fundingCover: 'left_out',
  };
  const warnings = [
    ...gapWarnings('The data', gaps, timeframe),
    ...reachWarnings(args, firstOpen, lastOpen, timeframe.ms * (closes ? 5 : 1)),
    ...(isForming ? [`The bar at ${isoTime(lastOpen)} has not closed, and was left out.`] : []),
    ...(lastOpen > now ? [`The data runs to ${isoTime(lastOpen)}, which is in the future. Check its times.`] : []),
  ];
  return { market, warnings };
}

/** The caller's own candles, cut to the window. Bars before it warm the indicators up. */
export function suppliedHistory(data: CandleData, args: StudyArguments, stated: Timeframe | undefined): History {
  const warnings = [...data.warnings];
  if (args.period !== undefined) warnings.push('period is ignored for supplied candles. Use start and end.');
  const series = chooseSeries(data.series, args.strategy_config.symbols ?? [], warnings);
  const timeframe = agreedTimeframe(series, stated);
  const closing = series.map(({ bars }) => marketCloses(bars.time, timeframe.ms));
  const markets = series.map((one, at) => {
    const { market, warnings: own } = toMarket(one, args, timeframe, closing[at] ?? false);
    warnings.push(...aboutSymbol(one.symbol, series.length, own));
    return market;
  });
  const source = args.ohlcv_file === undefined ? 'ohlcv_json' : `the file ${clip(args.ohlcv_file, 200)}`;
  return { markets, timeframe, closes: closing.every(Boolean), source, warnings };
}
