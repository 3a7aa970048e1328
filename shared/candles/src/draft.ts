import type { PriceColumns } from './layout.ts';

/** Counts the rows that one warning is about, and remembers the first of them. */
export class Tally {
  count = 0;
  firstRow = 0;

  add(row: number): void {
    if (this.count++ === 0) this.firstRow = row;
  }
}

/** Bars, with NaN for an empty quote volume or adjusted close. A column that the data lacks has no length. */
export type DraftBars = Record<DraftField, Float64Array>;

/** A bar whose time came twice as the clocks went back. It holds the earlier instant. */
export interface RepeatedTime {
  at: number;
  later: number;
}

/** One symbol's bars in the order of the file. */
export class Draft {
  length = 0;
  bars: DraftBars;
  rows = new Uint32Array(64);
  readonly repeatedTimes: RepeatedTime[] = [];
  readonly withoutPrices = new Tally();
  readonly widened = new Tally();
  readonly fields: readonly DraftField[];
  readonly columns: PriceColumns;
  readonly symbol: string | undefined;

  constructor(symbol: string | undefined, columns: PriceColumns) {
    this.symbol = symbol;
    this.columns = columns;
    const optional = OPTIONAL_FIELDS.filter((field) => columns[field] !== undefined);
    this.fields = [...BAR_FIELDS, ...optional, ...(columns.ask ? ASK_FIELDS : [])];
    this.bars = allocate(this.rows.length, this.fields);
  }

  /** Makes room for one more bar, and returns its index. */
  reserve(row: number): number {
    if (this.length === this.rows.length) this.growTo(2 * this.length);
    this.rows[this.length] = row;
    return this.length++;
  }

  /** The same for the bars of `count` rows that follow each other. */
  reserveRows(firstRow: number, count: number): number {
    const { length } = this;
    if (length + count > this.rows.length) this.growTo(2 * length + count);
    const { rows } = this;
    for (let at = 0; at < count; at++) rows[length + at] = firstRow + at;
    this.length += count;
    return length;
  }

  growTo(capacity: number): void {
    if (capacity <= this.rows.length) return;
    const bars = allocate(capacity, this.fields);
    const rows = new Uint32Array(capacity);
    for (const field of this.fields) bars[field].set(this.bars[field]);
    rows.set(this.rows);
    this.bars = bars;
    this.rows = rows;
  }
}

const BAR_FIELDS = ['time', 'open', 'high', 'low', 'close', 'volume'] as const;
const OPTIONAL_FIELDS = ['quoteVolume', 'adjustedClose'] as const;
const ASK_FIELDS = ['askOpen', 'askHigh', 'askLow', 'askClose'] as const;
const ALL_FIELDS = [...BAR_FIELDS, ...OPTIONAL_FIELDS, ...ASK_FIELDS] as const;

export type DraftField = (typeof ALL_FIELDS)[number];

/** The columns that are not among `fields` stay empty. */
export function allocate(length: number, fields: readonly DraftField[]): DraftBars {
  const columns = ALL_FIELDS.map((field) => [field, new Float64Array(fields.includes(field) ? length : 0)]);
  return Object.fromEntries(columns);
}
