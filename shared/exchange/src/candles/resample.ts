import type { Candle } from '@marketglass/core/bars';
import { sum } from '@marketglass/core/decimal';
import type { Grid } from './grid.ts';

/** Joins bars, oldest first, into the longer bars of `grid`. */
export function resample(candles: readonly Candle[], grid: Grid): Candle[] {
  const joined: Candle[] = [];
  for (const [time, open, high, low, close, volume] of candles) {
    const bar = joined.at(-1);
    const barTime = grid.floor(time);
    if (bar?.[0] !== barTime) joined.push([barTime, open, high, low, close, volume]);
    else bar.splice(2, 4, Math.max(bar[2], high), Math.min(bar[3], low), close, sum([bar[5], volume]));
  }
  return joined;
}
