import type { Chart } from '../chart.ts';
import type { Grid } from './rounding.ts';

const BLOCK = 8;

const known = new WeakMap<Chart, Stretches>();

/** What the broker needs to pass many bars at once. All runs on one chart share it. */
export class Stretches {
  /** Each close, on the symbol's ticks. */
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
    this.closes = new Float64Array(close.length);
    this.blockHighs = new Float64Array(Math.ceil(close.length / BLOCK)).fill(-Infinity);
    this.blockLows = new Float64Array(this.blockHighs.length).fill(Infinity);
    for (let bar = 0; bar < close.length; bar++) {
      const block = Math.floor(bar / BLOCK);
      this.closes[bar] = grid.nearestPrice(close[bar]!);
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

/** The largest of `sign` times each value. It takes whole blocks where it can. */
function largest(values: Float64Array, blocks: Float64Array, sign: number, from: number, end: number): number {
  let most = -Infinity;
  for (let bar = from; bar < end; ) {
    const isWholeBlock = bar % BLOCK === 0 && bar + BLOCK <= end;
    const value = sign * (isWholeBlock ? blocks[bar / BLOCK]! : values[bar]!);
    if (value > most) most = value;
    bar += isWholeBlock ? BLOCK : 1;
  }
  return most;
}
