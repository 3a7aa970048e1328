import uPlot from 'uplot';
import type { Prices } from '../src/figure.ts';
import { isWhole, joinedCandle } from '../src/model/candles.ts';
import { lastAtOrBefore } from '../src/model/timeline.ts';
import { colors } from './theme.ts';

/** Fewer pixels than this cannot show a body and a wick. */
const MIN_CANDLE_WIDTH = 3;
const MAX_BODY_WIDTH = 21;
const VOLUME_SHARE = 0.14;

/** Draws the candles in view over their volume, and gives how many bars each one joins. */
export function drawCandles(plot: uPlot, prices: Prices, positions: ArrayLike<number>, opacity: number): number {
  const { ctx, bbox, scales } = plot;
  const from = scales.x?.min ?? 0;
  const to = scales.x?.max ?? 1;
  const slot = bbox.width / (to - from);
  const size = Math.ceil((MIN_CANDLE_WIDTH * uPlot.pxRatio) / slot);
  // Groups start at multiples of their size, so that candles keep their shape while the view pans.
  const first = Math.floor(Math.max(0, lastAtOrBefore(positions, from)) / size);
  const last = Math.floor(Math.min(positions.length - 1, lastAtOrBefore(positions, to) + 1) / size);
  const candles = Array.from({ length: last - first + 1 }, (_, at) => {
    const start = (first + at) * size;
    const end = Math.min(positions.length, start + size);
    const middle = plot.valToPos(positions[(start + end - 1) >> 1] ?? 0, 'x', true);
    return { ...joinedCandle(prices, start, end), middle: Math.floor(middle) };
  }).filter(isWhole);

  const wick = Math.max(1, Math.floor(uPlot.pxRatio));
  const side = Math.max(1, Math.floor((Math.min(MAX_BODY_WIDTH * uPlot.pxRatio, slot * size * 0.74) - wick) / 2));
  const block = (left: number, width: number, y1: number, y2: number) =>
    ctx.rect(left, Math.round(Math.min(y1, y2)), width, Math.max(wick, Math.round(Math.abs(y2 - y1))));
  const y = (price: number) => plot.valToPos(price, 'y', true);
  const bottom = bbox.top + bbox.height;
  const largestVolume = candles.reduce((largest, { volume }) => Math.max(largest, volume), 0);
  for (const isRising of [true, false]) {
    const own = candles.filter(({ open, close }) => close >= open === isRising);
    ctx.fillStyle = isRising ? colors.up : colors.down;
    ctx.globalAlpha = 0.18;
    ctx.beginPath();
    for (const { middle, volume } of own) {
      const height = (VOLUME_SHARE * bbox.height * volume) / largestVolume;
      if (volume > 0) block(middle - side, wick + 2 * side, bottom, bottom - height);
    }
    ctx.fill();
    ctx.globalAlpha = opacity;
    ctx.beginPath();
    for (const { middle, open, high, low, close } of own) {
      block(middle, wick, y(high), y(low));
      block(middle - side, wick + 2 * side, y(open), y(close));
    }
    ctx.fill();
  }
  ctx.globalAlpha = 1;
  return size;
}
