import { toBars } from '@marketglass/core/bars';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import { Grid } from '@marketglass/markets/candles/grid';
import type { CandleRange } from '@marketglass/markets/model/candles';
import type { AdjustArguments } from '@marketglass/tools/backtest/data/adjust';
import { type BlinkxAccount, sessionOn } from '@marketglass/venue-blinkx';
import { LIMITS } from '../limits.ts';
import { adjustForReplay, type ReplayBars } from './adjust-replay.ts';
import { seriesOfBars } from './price-series.ts';
import { Replay } from './replay.ts';

const MAX_REQUESTS = 60;

/** Builds a replay from the venue's candles. A key that the code computes as it runs is fetched on first use. */
export async function historicalReplay(
  venue: BlinkxAccount,
  range: CandleRange,
  namedKeys: string[],
  adjustment: AdjustArguments,
): Promise<Replay> {
  venue.requireKeys();
  if (range.start >= range.end) throw invalidInput('replay_start must be before replay_end, which is exclusive.');
  const span = `from ${isoTime(range.start)} to ${isoTime(range.end)}`;
  const source = venue.candles;
  // The reply shows the venue's clock, at which the replay must stop.
  await (namedKeys[0] ? source.findMarket(namedKeys[0]) : venue.syncClock());
  const end = Math.min(range.end, source.now());
  const [firstOpen] = new Grid(range.timeframe, source.calendar).opens(range.start, end);
  if (firstOpen === undefined) throw invalidInput(`The market has no ${range.timeframe.name} bar ${span}.`);
  const replay = new Replay(namedKeys.length > 0 ? undefined : Math.max(firstOpen, sessionOn(firstOpen).open), end);
  const barMs = range.timeframe.ms;
  const fetchBars = async (key: string): Promise<ReplayBars> => {
    const series = await source.candles(await source.findMarket(key), { ...range, maxRequests: MAX_REQUESTS });
    if (series.candles.length === 0) throw new CodedError('not_found', `BlinkX has no candles of ${key} ${span}.`);
    for (const warning of series.warnings) replay.warnings.add(`${key}: ${warning}`);
    replay.complete &&= series.complete;
    return { key, bars: toBars(series.candles), barMs };
  };
  replay.fetchSeries = async (key) => {
    const fetched = await fetchBars(key);
    const [bars = fetched.bars] = adjustForReplay(replay, [fetched], adjustment);
    return seriesOfBars(bars, barMs);
  };
  const named: ReplayBars[] = [];
  for (const key of namedKeys.slice(0, LIMITS.instruments + 1)) named.push(await fetchBars(key));
  const adjusted = adjustForReplay(replay, named, adjustment);
  for (const [index, { key, bars }] of named.entries()) replay.add(key, seriesOfBars(adjusted[index] ?? bars, barMs));
  return replay;
}
