import type { Series } from '../../indicators/series.ts';
import { type Bits, emptyBits, wordsFor } from './bits.ts';

const BLOCK = 8;
const BLOCKS_PER_WORD = 32 / BLOCK;
const WHOLE_BLOCK = (1 << BLOCK) - 1;

/** A series or a number, made ready for comparing. */
export interface Line {
  id: string;
  values: Series;
  /** The lowest and the highest value of each block of bars, in turn. NaN where a block is not wholly defined. */
  bounds: Series;
  defined: Bits;
  /** Is ANDed with each index: -1 for a series, and 0 for a number, so that every bar reads its one value. */
  indexMask: number;
}

export interface Comparison {
  above: Bits;
  below: Bits;
  defined: Bits;
}

export function seriesLine(id: string, values: Series): Line {
  const defined = emptyBits(values.length);
  const bounds = new Float64Array(2 * BLOCKS_PER_WORD * wordsFor(values.length)).fill(Number.NaN);
  // The result is made before the loop. Otherwise V8 discards the loop's compiled code when the loop ends.
  const line = { id, values, bounds, defined, indexMask: -1 };
  for (let start = 0; start < values.length; start += BLOCK) {
    const end = Math.min(values.length, start + BLOCK);
    let lowest = Infinity;
    let highest = -Infinity;
    let flags = 0;
    for (let bar = start; bar < end; bar++) {
      const value = values[bar]!;
      if (value < lowest) lowest = value;
      if (value > highest) highest = value;
      if (!Number.isNaN(value)) flags |= 1 << (bar - start);
    }
    defined[start >> 5]! |= flags << start;
    if (flags !== WHOLE_BLOCK) continue;
    bounds[(2 * start) / BLOCK] = lowest;
    bounds[(2 * start) / BLOCK + 1] = highest;
  }
  return line;
}

export function numberLine(value: number): Line {
  const values = Float64Array.of(value, value);
  return { id: String(value), values, bounds: values, defined: Int32Array.of(-1), indexMask: 0 };
}

/** Two lines are mostly far apart, and then a block's bounds settle all its bars at once. */
export function compare(left: Line, right: Line, into: Comparison): void {
  const { values, bounds } = left;
  const { values: others, bounds: otherBounds, indexMask } = right;
  for (let word = 0; word < into.above.length; word++) {
    let above = 0;
    let below = 0;
    for (let block = word * BLOCKS_PER_WORD; block < (word + 1) * BLOCKS_PER_WORD; block++) {
      const start = block * BLOCK;
      const other = (2 * block) & indexMask;
      if (bounds[2 * block]! > otherBounds[other + 1]!) above |= WHOLE_BLOCK << start;
      else if (bounds[2 * block + 1]! < otherBounds[other]!) below |= WHOLE_BLOCK << start;
      else {
        const end = Math.min(values.length, start + BLOCK);
        for (let bar = start; bar < end; bar++) {
          const gap = values[bar]! - others[bar & indexMask]!;
          above |= +(gap > 0) << bar;
          below |= +(gap < 0) << bar;
        }
      }
    }
    into.above[word] = above;
    into.below[word] = below;
    into.defined[word] = left.defined[word]! & right.defined[word & indexMask]!;
  }
}
