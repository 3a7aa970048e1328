import type { Candle } from '@marketglass/core/bars';
import type { CandleRange } from '@marketglass/markets/model/candles';
import type { BlinkxAccount } from '@marketglass/venue-blinkx';
import type { PriceSource } from './source.ts';

const MAX_REQUESTS = 60;
const MAX_WARNINGS = 60;

/** A key's closed candles from BlinkX. Whatever is missing from them is noted on the run's source. */
export async function fetchCandles(
  { candles: venue }: BlinkxAccount,
  key: string,
  range: CandleRange,
  source: Pick<PriceSource, 'warnings' | 'complete'>,
): Promise<Candle[]> {
  const series = await venue.candles(await venue.findMarket(key), { ...range, maxRequests: MAX_REQUESTS });
  if (source.warnings.size < MAX_WARNINGS)
    for (const warning of series.warnings) source.warnings.add(`${key}: ${warning}`);
  source.complete &&= series.complete;
  return series.candles;
}
