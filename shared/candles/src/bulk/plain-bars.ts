// Nearly every row of a long file is a sound bar in plain numbers, which needs no repair, warning or message.
import type { Draft } from '../draft.ts';
import type { PriceColumns } from '../layout.ts';
import type { CsvBlock, LineRules } from './csv-block.ts';
import type { Run } from './visit-in-bulk.ts';

/** The columns of a layout whose rows can be taken as they are written. */
export type PlainColumns = PriceColumns & Required<Pick<PriceColumns, 'open' | 'high' | 'low'>>;

const FIELDS = ['open', 'high', 'low', 'close', 'volume', 'quoteVolume', 'adjustedClose'] as const;

export function isPlainLayout(columns: PriceColumns): columns is PlainColumns {
  const { open, high, low, ask, volume, quoteVolume } = columns;
  const estimatesVolume = volume === undefined && quoteVolume !== undefined;
  return open !== undefined && high !== undefined && low !== undefined && !ask && !estimatesVolume;
}

export function orderOfSoundBar(columns: PlainColumns): LineRules['ordered'] {
  const { open, high, low, close, volume, quoteVolume, adjustedClose } = columns;
  const anyNumber = [volume, quoteVolume, adjustedClose].filter((column) => column !== undefined);
  return [[low, open], [low, close], [open, high], [close, high], ...anyNumber.map((one) => [one, one] as const)];
}

/** The first line of a run whose low is no price, or its end. No plain number is below zero. */
export function firstWithoutPrice({ block, from, to }: Run, { low }: PlainColumns): number {
  const at = block.numbers(low, from, to).indexOf(0);
  return at < 0 ? to : from + at;
}

/** Gives the bar `at` the figures of a line. */
export function copyLine({ bars, columns }: Draft, at: number, block: CsvBlock, line: number): void {
  bars.open[at] = block.number(line, columns.open);
  bars.high[at] = block.number(line, columns.high);
  bars.low[at] = block.number(line, columns.low);
  bars.close[at] = block.number(line, columns.close);
  bars.volume[at] = block.number(line, columns.volume);
  if (columns.quoteVolume !== undefined) bars.quoteVolume[at] = block.number(line, columns.quoteVolume);
  if (columns.adjustedClose !== undefined) bars.adjustedClose[at] = block.number(line, columns.adjustedClose);
}

/** Adds a bar for each of `times`, from the run's first line on. It copies a column at a time. */
export function addLines(draft: Draft, times: Float64Array, { block, from, firstRow }: Run): void {
  const at = draft.reserveRows(firstRow + from, times.length);
  const { bars, columns } = draft;
  bars.time.set(times, at);
  for (const field of FIELDS) {
    const column = columns[field];
    if (column === undefined) bars[field].fill(Number.NaN, at, draft.length);
    else bars[field].set(block.numbers(column, from, from + times.length), at);
  }
}
