import type { Candle } from '@marketglass/core/bars';
import { sum } from '@marketglass/core/decimal';
import type { Grid } from './grid.ts';

/** Joins bars, oldest first, into the longer bars of `grid`. A bar has a quote volume only if all its parts do. */
export function resample(candles: readonly Candle[], grid: Grid): Candle[] {
  const joined: Candle[] = [];
  for (const [time, ...part] of candles) {
    const [, high, low, close, volume, quoteVolume] = part;
    const bar = joined.at(-1);
    const barTime = grid.floor(time);
    if (bar?.[0] !== barTime) {
      joined.push([barTime, ...part]);
      continue;
    }
    const quoteVolumes = bar[6] === undefined || quoteVolume === undefined ? [] : [sum([bar[6], quoteVolume])];
    bar.splice(2, 5, Math.max(bar[2], high), Math.min(bar[3], low), close, sum([bar[5], volume]), ...quoteVolumes);
  }
  return joined;
}
