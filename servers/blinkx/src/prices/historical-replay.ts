import { toBars } from '@marketglass/core/bars';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { isoTime } from '@marketglass/core/time';
import { Grid } from '@marketglass/exchange/candles/grid';
import type { CandleRange } from '@marketglass/exchange/model/candles';
import type { BlinkX } from '../adapter/blinkx.ts';
import { candlesOf } from '../adapter/candles.ts';
import { calendar, sessionOn } from '../adapter/market-hours.ts';
import { LIMITS } from '../limits.ts';
import { Replay } from './replay.ts';
import { tapeOfBars } from './tape.ts';

const MOST_REQUESTS = 60;

/** From the venue's candles. Keys that the code works out as it runs are fetched when it first asks for them. */
export async function historicalReplay(venue: BlinkX, range: CandleRange, namedKeys: string[]): Promise<Replay> {
  venue.keys();
  if (range.start >= range.end) throw invalidInput('replay_start must be before replay_end, which is exclusive.');
  const span = `from ${isoTime(range.start)} to ${isoTime(range.end)}`;
  const end = Math.min(range.end, Date.now());
  const [firstOpen] = new Grid(range.timeframe, calendar).opens(range.start, end);
  if (firstOpen === undefined) throw invalidInput(`The market has no ${range.timeframe.name} bar ${span}.`);
  const source = candlesOf(venue);
  const replay = new Replay(namedKeys.length > 0 ? undefined : Math.max(firstOpen, sessionOn(firstOpen).open), end);
  replay.fetchTape = async (key) => {
    const series = await source.candles(await source.findMarket(key), { ...range, maxRequests: MOST_REQUESTS });
    if (series.candles.length === 0) throw new CodedError('not_found', `BlinkX has no candles of ${key} ${span}.`);
    for (const warning of series.warnings) replay.warnings.add(`${key}: ${warning}`);
    replay.complete &&= series.complete;
    return tapeOfBars(toBars(series.candles), range.timeframe.ms);
  };
  for (const key of namedKeys.slice(0, LIMITS.instruments + 1)) replay.add(key, await replay.fetchTape(key));
  return replay;
}
