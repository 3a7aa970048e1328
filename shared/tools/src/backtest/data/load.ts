import { type Study, timelineOf } from '@marketglass/backtest/simulation/study';
import { type Strategy, warmUpOf } from '@marketglass/backtest/strategy/strategy';
import { invalidInput, located } from '@marketglass/core/errors';
import { DAY, isoTime } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import type { ToolContext } from '@marketglass/toolkit/tool';
import type { StudyArguments } from '../arguments.ts';
import { poolOf } from '../threads/pool.ts';
import type { BacktestVenue } from '../venue.ts';
import { fetchHistory } from './fetched.ts';
import type { History } from './history.ts';
import { barsSeenPerYear } from './sessions.ts';
import { suppliedHistory } from './supplied.ts';

export interface StudyRequest<Venue> {
  venue: BacktestVenue<Venue>;
  args: StudyArguments;
  /** Of a sweep's strategies, the one that needs the longest warm-up. */
  strategy: Strategy;
  /** Told how many bars will be traded, as early as that is known. */
  checkSize?(bars: number): void;
}

export interface LoadedStudy {
  study: Study;
  history: History;
  /** The open times of the traded window, over all symbols. */
  timeline: Float64Array;
}

async function loadHistory<Venue>(request: StudyRequest<Venue>, context: ToolContext<Venue>): Promise<History> {
  const { venue, args, strategy, checkSize = () => {} } = request;
  const { ohlcv_json: text, ohlcv_file: path, start, end } = args;
  if (text !== undefined && path !== undefined) throw invalidInput('Give ohlcv_json or ohlcv_file, not both.');
  if (start !== undefined && end !== undefined && start >= end) {
    throw invalidInput(`start (${isoTime(start)}) must be before end (${isoTime(end)}), which is exclusive.`);
  }
  const { timeframe: named } = args.strategy_config;
  const stated = named === undefined ? undefined : located('strategy_config.timeframe', () => parseTimeframe(named));
  const supplied = path === undefined ? text : await context.runtime.files.locate(path);
  if (supplied === undefined) {
    return fetchHistory(args, {
      source: venue.candles(context.venue, args.exchange),
      timeframe: stated ?? parseTimeframe(venue.defaultTimeframe),
      warmUpBars: warmUpOf(strategy),
      checkSize,
      // Stays under 1, from where a sweep counts its combinations.
      onProgress: (share) => context.reportProgress({ progress: 0.99 * share, message: 'Fetching candles' }),
    });
  }
  const reading = { zoneMinutes: venue.zoneMinutes };
  const data = await poolOf(context.runtime).run('readSupplied', [supplied, reading], context.signal);
  const history = suppliedHistory(data, args, stated);
  checkSize(history.markets.reduce((total, { bars }) => total + bars.time.length, 0));
  return history;
}

function usualPeriodsPerYear({ markets, timeframe, closes }: History): number {
  if (!closes) return (365 * DAY) / timeframe.ms;
  // The warm-up counts too: a short window alone may hold no weekend.
  return barsSeenPerYear(timelineOf(markets.map((market) => ({ ...market, first: 0 }))), timeframe.ms);
}

export async function loadStudy<Venue>(
  request: StudyRequest<Venue>,
  context: ToolContext<Venue>,
): Promise<LoadedStudy> {
  const { args, venue } = request;
  const history = await loadHistory(request, context);
  const barMs = history.timeframe.ms;
  const timeline = timelineOf(history.markets);
  const study: Study = {
    markets: history.markets.map(({ kind, gaps, fundingCover, ...market }) => market),
    barMs,
    fill: args.fill,
    startingBalance: args.starting_balance,
    periodsPerYear: args.periods_per_year ?? usualPeriodsPerYear(history),
    wholeShares: venue.wholeShares,
  };
  return { study, history, timeline };
}
