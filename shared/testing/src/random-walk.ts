import type { Candle } from '@marketglass/core/bars';
import { seededRandom } from '@marketglass/core/random';
import { HOUR } from '@marketglass/core/time';

interface Walk {
  start?: number;
  barMs?: number;
  /** The deviation of one bar's return. */
  volatility?: number;
  /** The expected return of each bar, for planting an edge. */
  drift?(bar: number): number;
}

/** Repeatable candles with no edge to find, unless `drift` plants one. Some open away from the last close. */
export function randomWalk(seed: string, length: number, walk: Walk = {}): Candle[] {
  const { start = Date.UTC(2020, 0, 1), barMs = HOUR, volatility = 0.01, drift = () => 0 } = walk;
  const random = seededRandom(seed);
  // Only arithmetic that every platform rounds alike, so that expected results can be committed.
  const bell = () => (random() + random() + random() - 1.5) * 2 * volatility;
  const tidy = (price: number) => Number(price.toPrecision(8));
  let close = 100;
  return Array.from({ length }, (_, bar) => {
    const open = tidy(close * (1 + (random() < 0.1 ? bell() : 0)));
    close = tidy(open * (1 + bell() + drift(bar)));
    const high = tidy(Math.max(open, close) * (1 + random() * volatility));
    const low = tidy(Math.min(open, close) * (1 - random() * volatility));
    return [start + bar * barMs, open, high, low, close, Math.round(1000 * random())];
  });
}

export const toCsv = (candles: readonly Candle[]) => `time,open,high,low,close,volume\n${candles.join('\n')}\n`;
