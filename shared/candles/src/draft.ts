import type { Bars } from '@marketglass/core/bars';
import type { PriceColumns } from './layout.ts';

/** Counts the rows that one warning is about, and remembers the first of them. */
export class Tally {
  count = 0;
  firstRow = 0;

  add(row: number): void {
    if (this.count++ === 0) this.firstRow = row;
  }
}

/** Bars, with NaN for a quote volume or an adjusted close that the data does not give. */
export type DraftBars = Required<Bars> & { adjustedClose: Float64Array };

/** A bar whose time came twice as the clocks went back. It holds the earlier instant. */
export interface RepeatedTime {
  at: number;
  later: number;
}

/** One symbol's bars in the order of the file. */
export class Draft {
  length = 0;
  bars = allocate(64);
  rows = new Uint32Array(64);
  readonly repeatedTimes: RepeatedTime[] = [];
  readonly withoutPrices = new Tally();
  readonly widened = new Tally();
  readonly columns: PriceColumns;
  readonly symbol: string | undefined;

  constructor(symbol: string | undefined, columns: PriceColumns) {
    this.symbol = symbol;
    this.columns = columns;
  }

  /** Makes room for one more bar, and returns its index. */
  reserve(row: number): number {
    if (this.length === this.rows.length) {
      const bars = allocate(this.length * 2);
      const rows = new Uint32Array(this.length * 2);
      for (const field of FIELDS) bars[field].set(this.bars[field]);
      rows.set(this.rows);
      this.bars = bars;
      this.rows = rows;
    }
    this.rows[this.length] = row;
    return this.length++;
  }
}

export const FIELDS = ['time', 'open', 'high', 'low', 'close', 'volume', 'quoteVolume', 'adjustedClose'] as const;

export function allocate(length: number): DraftBars {
  const column = () => new Float64Array(length);
  return {
    time: column(),
    open: column(),
    high: column(),
    low: column(),
    close: column(),
    volume: column(),
    quoteVolume: column(),
    adjustedClose: column(),
  };
}
