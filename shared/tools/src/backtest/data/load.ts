import type { Column } from '@marketglass/backtest/indicators/indicator';
import { type Study, timelineOf } from '@marketglass/backtest/simulation/study';
import { invalidInput, withErrorLocation } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { DAY, isoTime } from '@marketglass/core/time';
import { parseTimeframe, type Timeframe, timeframeOf } from '@marketglass/core/timeframe';
import { Grid } from '@marketglass/markets/candles/grid';
import type { ToolContext } from '@marketglass/toolkit/tool';
import { volumeAssumptions } from '../../volumes.ts';
import { chartOf, DEFAULT_BALANCE, type StudyArguments } from '../arguments.ts';
import type { OpenStrategy } from '../open-strategy.ts';
import { type BacktestOptions, candlesFrom } from '../options.ts';
import { type Pool, poolToRead } from '../threads/pool.ts';
import { adjustPrices } from './adjust.ts';
import { barsSeenPerYear, WEEK } from './bars-per-year.ts';
import { fetchHistory } from './fetched.ts';
import type { History } from './history.ts';
import { withQuoteNotes } from './quotes.ts';
import { refuseOtherTimezone, withFetchedFeeds, withSuppliedFeeds } from './script-data.ts';
import { suppliedHistory } from './supplied.ts';

interface StudyRequest extends Pick<OpenStrategy, 'needs' | 'findFeeds'> {
  options: BacktestOptions;
  args: StudyArguments;
  /** Where supplied candles are read, if not on the usual threads. */
  reader?: Pick<Pool, 'run'> | undefined;
  /** Is called with how many bars will be traded, as early as that is known. */
  checkSize?(bars: number): void;
}

export interface LoadedStudy {
  study: Study;
  history: History;
  /** The open times of the traded window, over all symbols. */
  timeline: Float64Array;
}

/** A history, with the bars in a week by the venue's calendar where it has one. */
type Loaded = History & { scheduledPerWeek?: number };

function adjustHistory(history: History, { options, args, needs }: StudyRequest): History {
  const { markets, feeds } = history;
  const { zoneMinutes } = options;
  // A script runs over every bar that it is given.
  const warmUpBars = feeds ? Infinity : needs.warmUpBars;
  const traded = markets.map((market) => ({
    ...market,
    barMs: history.timeframe.ms,
    zoneMinutes,
    maySplit: market.maySplit ?? (history.closes && market.kind !== 'option'),
    from: Math.max(0, market.first - warmUpBars),
  }));
  const read = (feeds ?? []).map((feed) => ({ ...feed, symbol: feed.name, zoneMinutes, from: 0 }));
  const { bars, note, includesDividends } = adjustPrices([...traded, ...read], args);
  return {
    ...history,
    markets: markets.map((market, at) => ({ ...market, bars: bars[at] ?? market.bars })),
    feeds: feeds?.map((feed, at) => ({ ...feed, bars: bars[markets.length + at] ?? feed.bars })),
    assumptions: { ...history.assumptions, ...(note && { adjustment: note }) },
    includesDividends,
  };
}

async function loadFetched(
  request: StudyRequest,
  context: ToolContext<unknown>,
  timeframe: Timeframe,
): Promise<Loaded> {
  const { options, needs, findFeeds, checkSize = () => {} } = request;
  const venues = await options.loadVenues();
  const { exchange = venues[0].id, funding = true } = request.args;
  const args = { ...request.args, exchange, funding };
  const source = candlesFrom(venues, exchange, context.runtime);
  const fetch = {
    source,
    timeframe,
    warmUpBars: needs.warmUpBars,
    checkSize,
    // Stays under 1, from where a sweep counts its combinations.
    onProgress: (share: number) => context.reportProgress({ progress: 0.99 * share, message: 'Fetching candles' }),
  };
  refuseOtherTimezone(source, args);
  const own = await fetchHistory(args, fetch);
  const history = findFeeds ? await withFetchedFeeds(own, args, source, findFeeds) : own;
  if (!source.calendar) return adjustHistory(history, request);
  const start = Math.min(...history.markets.map(({ bars }) => bars.time[0] ?? Infinity));
  if (timeframe.ms > DAY && args.adjust !== false) {
    // A split inside a week or a month shows only in the days, which are cached, as the longer bars are made of them.
    const daily = { ...fetch, timeframe: timeframeOf(DAY), warmUpBars: 0, checkSize() {}, onProgress() {} };
    const end = new Grid(timeframe, source.calendar).floor(timelineOf(history.markets).at(-1) ?? start, 1);
    adjustHistory(await fetchHistory({ ...args, period: undefined, start, end }, daily), request);
  }
  const scheduledPerWeek = new Grid(timeframe, source.calendar).count(start, start + WEEK);
  return { ...adjustHistory(history, request), scheduledPerWeek };
}

/** Bitget's hosted tool takes `exchange` beside `ohlcv_json`, so there it is kept, as the name of the candles' source. */
function refuseFetchArguments({ exchange, funding, ohlcv_file }: StudyArguments): void {
  if (exchange !== undefined && ohlcv_file !== undefined) {
    throw invalidInput('Give exchange to fetch candles or ohlcv_file to read them, not both.');
  }
  if (funding) throw invalidInput('Funding is known only for fetched perpetuals. With supplied candles, leave it out.');
}

async function loadHistory(request: StudyRequest, context: ToolContext<unknown>): Promise<Loaded> {
  const { options, args, findFeeds, checkSize = () => {} } = request;
  const { ohlcv_json: text, ohlcv_file: path, start, end } = args;
  if (text !== undefined && path !== undefined) throw invalidInput('Give ohlcv_json or ohlcv_file, not both.');
  if (start !== undefined && end !== undefined && start >= end) {
    throw invalidInput(`start (${isoTime(start)}) must be before end (${isoTime(end)}), which is exclusive.`);
  }
  const { timeframe: named, timeframeName } = chartOf(args);
  const stated = named === undefined ? undefined : withErrorLocation(timeframeName, () => parseTimeframe(named));
  const supplied = path === undefined ? text : await context.runtime.files.locate(path);
  if (supplied === undefined) return loadFetched(request, context, stated ?? parseTimeframe(options.defaultTimeframe));
  refuseFetchArguments(args);
  const reading = { zoneMinutes: options.zoneMinutes };
  const read = async (symbols: string[]) =>
    (request.reader ?? (await poolToRead(context.runtime, supplied))).run(
      'readSupplied',
      [supplied, reading, symbols],
      context.signal,
    );
  const data = await read(chartOf(args).symbols);
  const history = suppliedHistory(data, args, stated, options.zoneMinutes);
  checkSize(history.markets.reduce((total, { bars }) => total + bars.time.length, 0));
  const whole = findFeeds ? await withSuppliedFeeds(history, { data, read, args, options }, findFeeds) : history;
  return withQuoteNotes(whole.builtFrom ? whole : adjustHistory(whole, request));
}

function defaultPeriodsPerYear({ markets, timeframe, closes, hoursUnknown, scheduledPerWeek }: Loaded): number {
  if (hoursUnknown) return Number.NaN;
  if (!closes) return (365 * DAY) / timeframe.ms;
  // The warm-up counts too, since more bars give a surer rate.
  const time = timelineOf(markets.map((market) => ({ ...market, first: 0 })));
  return barsSeenPerYear(time, timeframe.ms, scheduledPerWeek);
}

/** A close may stand in for a missing open in a fill, but a rule that read it as one would mean something else. */
function refuseMissingOpens(columns: readonly Column[], { markets }: History): void {
  const withoutOpens = columns.includes('open') && markets.find(({ lacksOpens }) => lacksOpens);
  if (!withoutOpens) return;
  const advice = 'Use candles that have them, or use close.';
  throw invalidInput(`open is used, but the candles of ${quote(withoutOpens.symbol, 40)} have no opens. ${advice}`);
}

function refuseMissingRange(columns: readonly Column[], { markets }: History): void {
  const withoutRange =
    (columns.includes('high') || columns.includes('low')) && markets.find(({ lacksRange }) => lacksRange);
  if (!withoutRange) return;
  const problem = `A condition or an indicator reads highs or lows, but the candles of ${quote(withoutRange.symbol, 40)}`;
  throw invalidInput(`${problem} lack them. Use candles that have both, or rules that read only closes.`);
}

export async function loadStudy(request: StudyRequest, context: ToolContext<unknown>): Promise<LoadedStudy> {
  const { args, options } = request;
  const loaded = await loadHistory(request, context);
  refuseMissingOpens(request.needs.columns, loaded);
  refuseMissingRange(request.needs.columns, loaded);
  const assumptions = volumeAssumptions(request.needs.columns, loaded.markets, loaded.assumptions);
  const history = { ...loaded, assumptions };
  const barMs = history.timeframe.ms;
  const timeline = timelineOf(history.markets);
  const feeds = history.feeds?.map(({ symbol, barMs, bars, terms }) => ({ symbol, barMs, bars, terms }));
  const study: Study = {
    markets: history.markets.map(
      ({ kind, listed, gaps, fundingCover, adjustedClose, lacksRange, maySplit, ...market }) => ({ ...market, feeds }),
    ),
    barMs,
    fill: args.fill,
    startingBalance: args.starting_balance ?? request.needs.startingBalance ?? DEFAULT_BALANCE,
    periodsPerYear: args.periods_per_year ?? defaultPeriodsPerYear(history),
    wholeShares: options.wholeShares,
  };
  return { study, history, timeline };
}
