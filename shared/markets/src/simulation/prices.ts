import type { Candle } from '@marketglass/core/bars';
import { noise, seedOf } from '@marketglass/core/random';
import { DAY, HOUR, SECOND } from '@marketglass/core/time';

export interface SimulatedAsset {
  /** Seeds the prices, so an asset moves alike on every simulated venue. */
  name: string;
  typicalPrice: number;
  priceDecimals: number;
  /** The rough size of a day's move, as a fraction. */
  dailyMove: number;
  hourlyVolume: number;
}

/** From 4 s to about a year. Waves that grow with the root of their length add up to a random walk. */
const WAVE_LENGTHS = Array.from({ length: 24 }, (_, octave) => 4 * SECOND * 2 ** octave);

export function simulatedPrice(asset: SimulatedAsset, time: number): number {
  const seed = seedOf(asset.name);
  const drift = WAVE_LENGTHS.reduce((total, length, octave) => {
    const step = Math.floor(time / length);
    const from = noise(seed + octave, step);
    const height = from + (noise(seed + octave, step + 1) - from) * (time / length - step) - 0.5;
    return total + height * Math.sqrt(length / DAY);
  }, 0);
  return Number((asset.typicalPrice * Math.exp(1.3 * asset.dailyMove * drift)).toFixed(asset.priceDecimals));
}

/** The bar from `openTime` to `closeTime`; for a forming bar, close it at the present. */
export function simulatedCandle(asset: SimulatedAsset, openTime: number, closeTime: number): Candle {
  const priceAt = (share: number) => simulatedPrice(asset, openTime + share * (closeTime - openTime));
  const open = priceAt(0);
  const close = priceAt(1);
  const path = [open, priceAt(0.2), priceAt(0.45), priceAt(0.75), close];
  const activity = 0.4 + 1.2 * noise(seedOf(asset.name) - 1, openTime / SECOND);
  const volume = Number(((asset.hourlyVolume * activity * (closeTime - openTime)) / HOUR).toFixed(4));
  return [openTime, open, Math.max(...path), Math.min(...path), close, volume];
}
