import type { Chart } from '../chart.ts';
import type { Grid } from './rounding.ts';

const BLOCK_BITS = 3;
const BLOCK = 1 << BLOCK_BITS;

const known = new WeakMap<Chart, Stretches>();

/** What the broker needs to pass many bars at once. All runs on one chart share it. */
export class Stretches {
  /** Each close, on the symbol's ticks. It is the chart's own array where those are already on them. */
  readonly closes: Float64Array;
  private readonly high: Float64Array;
  private readonly low: Float64Array;
  private readonly blockHighs: Float64Array;
  private readonly blockLows: Float64Array;

  static of(chart: Chart, grid: Grid): Stretches {
    if (!known.has(chart)) known.set(chart, new Stretches(chart, grid));
    return known.get(chart)!;
  }

  private constructor({ bars: { high, low, close } }: Chart, grid: Grid) {
    this.high = high;
    this.low = low;
    this.closes = isOnTicks(close, grid) ? close : close.map((price) => grid.nearestPrice(price));
    this.blockHighs = new Float64Array(Math.ceil(close.length / BLOCK)).fill(-Infinity);
    this.blockLows = new Float64Array(this.blockHighs.length).fill(Infinity);
    for (let bar = 0; bar < close.length; bar++) {
      const block = bar >> BLOCK_BITS;
      if (high[bar]! > this.blockHighs[block]!) this.blockHighs[block] = high[bar]!;
      if (low[bar]! < this.blockLows[block]!) this.blockLows[block] = low[bar]!;
    }
  }

  /** The highest price of the bars from `from` to before `end`. */
  highest(from: number, end: number): number {
    return largest(this.high, this.blockHighs, 1, from, end);
  }

  lowest(from: number, end: number): number {
    return -largest(this.low, this.blockLows, -1, from, end);
  }
}

function isOnTicks(prices: Float64Array, grid: Grid): boolean {
  for (let bar = 0; bar < prices.length; bar++) if (grid.nearestPrice(prices[bar]!) !== prices[bar]) return false;
  return true;
}

/** The largest of `sign` times each value. It takes whole blocks where it can. */
function largest(values: Float64Array, blocks: Float64Array, sign: number, from: number, end: number): number {
  const firstBlock = (from + BLOCK - 1) >> BLOCK_BITS;
  const endBlock = end >> BLOCK_BITS;
  if (firstBlock >= endBlock) return largestIn(values, sign, from, end, -Infinity);
  const inBlocks = largestIn(blocks, sign, firstBlock, endBlock, -Infinity);
  const withEarlier = largestIn(values, sign, from, firstBlock * BLOCK, inBlocks);
  return largestIn(values, sign, endBlock * BLOCK, end, withEarlier);
}

function largestIn(values: Float64Array, sign: number, from: number, end: number, atLeast: number): number {
  let most = atLeast;
  for (let at = from; at < end; at++) if (sign * values[at]! > most) most = sign * values[at]!;
  return most;
}
