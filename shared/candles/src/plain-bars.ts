// Nearly every row of a long file is a sound bar in plain numbers, which needs no repair, warning or message.
import type { Draft } from './draft.ts';
import type { PriceColumns } from './layout.ts';

/** The columns of a layout whose rows can be taken as they are written. */
export type PlainColumns = PriceColumns & Required<Pick<PriceColumns, 'open' | 'high' | 'low'>>;

export function isPlainLayout(columns: PriceColumns): columns is PlainColumns {
  const { open, high, low, ask, volume, quoteVolume } = columns;
  const estimatesVolume = volume === undefined && quoteVolume !== undefined;
  return open !== undefined && high !== undefined && low !== undefined && !ask && !estimatesVolume;
}

const numberAt = (numbers: Float64Array, column: number | undefined) =>
  column === undefined ? Number.NaN : (numbers[column] ?? Number.NaN);

const isReadable = (numbers: Float64Array, column: number | undefined) =>
  column === undefined || numberAt(numbers, column) >= 0;

/** `numbers` has NaN for a cell that is not a plain number, which fails every test here. */
export function isSoundBar(numbers: Float64Array, columns: PlainColumns): boolean {
  const open = numberAt(numbers, columns.open);
  const close = numberAt(numbers, columns.close);
  const low = numberAt(numbers, columns.low);
  return (
    low > 0 &&
    low <= Math.min(open, close) &&
    numberAt(numbers, columns.high) >= Math.max(open, close) &&
    isReadable(numbers, columns.volume) &&
    isReadable(numbers, columns.quoteVolume) &&
    isReadable(numbers, columns.adjustedClose)
  );
}

export function addSoundBar(draft: Draft, numbers: Float64Array, row: number, time: number): void {
  const at = draft.reserve(row);
  const { bars, columns } = draft;
  bars.time[at] = time;
  bars.open[at] = numberAt(numbers, columns.open);
  bars.high[at] = numberAt(numbers, columns.high);
  bars.low[at] = numberAt(numbers, columns.low);
  bars.close[at] = numberAt(numbers, columns.close);
  bars.volume[at] = numberAt(numbers, columns.volume);
  if (columns.quoteVolume !== undefined) bars.quoteVolume[at] = numberAt(numbers, columns.quoteVolume);
  if (columns.adjustedClose !== undefined) bars.adjustedClose[at] = numberAt(numbers, columns.adjustedClose);
}
