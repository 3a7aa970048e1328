import { toBars } from '@marketglass/core/bars';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import { Grid } from '@marketglass/markets/candles/grid';
import type { CandleRange } from '@marketglass/markets/model/candles';
import type { AdjustArguments } from '@marketglass/tools/backtest/data/adjust';
import { type BlinkxAccount, sessionOn } from '@marketglass/venue-blinkx';
import { LIMITS } from '../limits.ts';
import { adjustForReplay, type ReplayBars } from './adjust-replay.ts';
import { Replay } from './replay.ts';
import { tapeOfBars } from './tape.ts';

const MAX_REQUESTS = 60;

/** From the venue's candles. Keys that the code works out as it runs are fetched when it first asks for them. */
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
  replay.fetchTape = async (key) => {
    const one = await fetchBars(key);
    const [bars = one.bars] = adjustForReplay(replay, [one], adjustment);
    return tapeOfBars(bars, barMs);
  };
  const named: ReplayBars[] = [];
  for (const key of namedKeys.slice(0, LIMITS.instruments + 1)) named.push(await fetchBars(key));
  const adjusted = adjustForReplay(replay, named, adjustment);
  for (const [at, { key, bars }] of named.entries()) replay.add(key, tapeOfBars(adjusted[at] ?? bars, barMs));
  return replay;
}
