import type { Candle } from '@marketglass/core/bars';
import { DAY } from '@marketglass/core/time';
import { type Timeframe, timeframeOf } from '@marketglass/core/timeframe';
import type { CandleRange, CandleSeries } from '../model/candles.ts';
import type { CandleFeed } from './feed.ts';

/** Where a venue gives no status, a market counts as delisted after this long without one trade. */
const MIN_SILENCE_MS = 3 * DAY;
/** How far before a range its market's last trade is looked for. */
const LOOK_BACK_MS = 1000 * DAY;

type Read = (range: CandleRange) => Promise<CandleSeries>;

/** An idle bar is flat and has no volume. Venues go on serving such bars for a market that they have closed. */
const isIdle = ([, , high, low, , volume]: Candle) => volume === 0 && high === low;

const barsOf = ({ candles, forming }: CandleSeries) => (forming ? [...candles, forming] : candles);

/** The time at which the venue says that it closed the market, once that has passed. */
export function statedDelisting({ delistedAt, isTrading }: CandleFeed, now: number): number | undefined {
  return !isTrading && delistedAt && delistedAt <= now ? delistedAt : undefined;
}

/** Whether the market may have been delisted before the end of `series`, on a date that the venue does not give. */
export function mayEndEarly({ isTrading, calendar }: CandleFeed, series: CandleSeries): boolean {
  if (isTrading || calendar) return false;
  const last = barsOf(series).at(-1);
  return isTrading === false || (last !== undefined && isIdle(last));
}

/** The close of the last bar of `timeframe` in which the market traded, if it has not traded since. */
export async function findDelisting(feed: CandleFeed, read: Read, timeframe: Timeframe, start: number, now: number) {
  const isStopped = feed.isTrading === false;
  const since = start - LOOK_BACK_MS;
  const days = barsOf(await read({ timeframe: timeframeOf(DAY), start: since, end: now }));
  const lastDay = days.findLast((bar) => !isIdle(bar))?.[0];
  if (lastDay === undefined) return isStopped && days.length > 0 ? days[0]?.[0] : undefined;
  const bars = barsOf(await read({ timeframe, start: lastDay, end: lastDay + DAY }));
  const lastBar = bars.findLast((bar) => !isIdle(bar))?.[0];
  const end = lastBar === undefined ? lastDay + DAY : lastBar + timeframe.ms;
  return end <= now - (isStopped ? 0 : MIN_SILENCE_MS) ? end : undefined;
}
