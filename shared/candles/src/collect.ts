import { isBlank } from '@marketglass/core/cells';
import { checkRowWidth } from '@marketglass/core/csv';
import { invalidInput, locate } from '@marketglass/core/errors';
import { type DecimalReader, decimalReader } from '@marketglass/core/number-cells';
import { quote } from '@marketglass/core/secrets';
import type { TimeReading } from '@marketglass/core/time';
import {
  addLines,
  copyLine,
  firstWithoutPrice,
  isPlainLayout,
  orderOfSoundBar,
  type PlainColumns,
} from './bulk/plain-bars.ts';
import type { BulkReader, Run } from './bulk/visit-in-bulk.ts';
import { Draft, Tally } from './draft.ts';
import { figureColumns, type PriceColumns, type Table } from './layout.ts';
import { MAX_FILE_BARS, MAX_FILE_SYMBOLS, tooMany } from './limits.ts';
import {
  addBar,
  figureCells,
  hasNoPrices,
  isNote,
  numberReader,
  type Row,
  rowTimeReader,
  scalar,
} from './row-cells.ts';

/** A smaller number in the time column is read from its text, as it may be a date or have leading zeros. */
const MIN_EPOCH = 1e9;
const ROOM_TO_SPARE = 1.25;

/** Checks every row of a table, and groups the rows by symbol. */
export function collect(table: Table, reading: TimeReading): { drafts: Draft[]; notes: Tally } {
  const { layout } = table;
  /** Set while the row at hand has a time that came twice. The order of the rows settles it afterwards. */
  let laterTime: number | undefined;
  const chooseRepeated = (earlier: number, later: number) => {
    laterTime = later;
    return earlier;
  };
  const { readTime, readEpochs } = rowTimeReader(table, { ...reading, chooseRepeated });
  let decimal: DecimalReader | undefined;
  const decimalReaderOf = () => {
    decimal ??= decimalReader(figureCells(table), table.separator);
    return decimal;
  };
  const readNumber = numberReader(decimalReaderOf);
  const lastNeeded = Math.max(...layout.prices.flatMap(figureColumns));
  const drafts = new Map<string | undefined, Draft>();
  const notes = new Tally();
  let total = 0;

  const draftOf = (cells: Row, columns: PriceColumns) => {
    const cell = layout.symbol === undefined ? undefined : cells[layout.symbol];
    const symbol =
      columns.symbol ?? table.symbol ?? (isBlank(cell) ? undefined : String(scalar(cell, 'symbol')).trim());
    const key = symbol?.normalize('NFKC').toLowerCase();
    const known = drafts.get(key);
    if (known) return known;
    const draft = new Draft(symbol, columns);
    if (drafts.set(key, draft).size > MAX_FILE_SYMBOLS)
      throw tooMany('symbols', MAX_FILE_SYMBOLS, 'Name the symbols to take from it.');
    return draft;
  };
  const countBar = (draft: Draft) => {
    if (++total > MAX_FILE_BARS) throw tooMany('bars', MAX_FILE_BARS);
    if (laterTime !== undefined) draft.repeatedTimes.push({ at: draft.length, later: laterTime });
  };
  const addRow = (cells: Row, row: number) => {
    if (isNote(cells, layout)) return notes.add(row);
    if (cells.length <= lastNeeded) throw invalidInput(`It ends after ${cells.length} of ${layout.width} cells.`);
    checkRowWidth(cells, layout.width, 'It');
    const time = readTime(cells);
    for (const columns of layout.prices) {
      const draft = draftOf(cells, columns);
      if (hasNoPrices(cells, columns)) {
        draft.withoutPrices.add(row);
        continue;
      }
      countBar(draft);
      addBar(draft, cells, row, time, layout, readNumber);
    }
    laterTime = undefined;
  };
  const owner = table.symbol === undefined ? '' : ` of ${quote(table.symbol, 40)}`;
  let current: number | undefined;
  const visit = (cells: Row, row: number) => {
    current = row;
    addRow(cells, row);
    current = undefined;
    return false;
  };
  const [plain] = layout.prices.length === 1 ? layout.prices.filter(isPlainLayout) : [];
  const textColumns = [layout.clock, layout.zoneColumn, layout.symbol].filter((column) => column !== undefined);
  /** Holds only the time and the `textColumns` of the line at hand. */
  const labels: unknown[] = Array.from({ length: layout.width });
  let lastDraft: Draft | undefined;
  const takeSoundBars = (run: Run, columns: PlainColumns) => {
    const { block, firstRow } = run;
    const to = firstWithoutPrice(run, columns);
    let line = run.from;
    while (line < to) {
      const epoch = block.number(line, layout.time);
      const isEpoch = epoch >= MIN_EPOCH && epoch <= Number.MAX_SAFE_INTEGER;
      labels[layout.time] = isEpoch ? epoch : block.cell(line, layout.time);
      if (isNote(labels, layout)) break;
      for (const column of textColumns) labels[column] = block.cell(line, column);
      current = firstRow + line;
      const time = readTime(labels);
      if (layout.symbol !== undefined) lastDraft = draftOf(labels, columns);
      else if (!lastDraft) {
        // Growing step by step would leave as much garbage as there are bars. Room that is never filled takes no memory.
        lastDraft = draftOf(labels, columns);
        lastDraft.growTo(Math.min(MAX_FILE_BARS, Math.ceil(ROOM_TO_SPARE * run.linesToExpect)));
      }
      countBar(lastDraft);
      const at = lastDraft.reserve(current);
      lastDraft.bars.time[at] = time;
      copyLine(lastDraft, at, block, line++);
      laterTime = undefined;
      current = undefined;
      if (!isEpoch || textColumns.length > 0) continue;
      // The bar that passes the limit is left for `countBar` to refuse.
      const times = readEpochs(block.numbers(layout.time, line, Math.min(to, line + MAX_FILE_BARS - total)));
      if (times.length > 0) addLines(lastDraft, times, { ...run, from: line });
      total += times.length;
      line += times.length;
    }
    return line;
  };
  const bulkReaderOf = (columns: PlainColumns): BulkReader => ({
    width: layout.width,
    ordered: orderOfSoundBar(columns),
    take: (run) => takeSoundBars(run, columns),
  });
  try {
    const isPlainCsv = plain && table.separator !== undefined && decimalReaderOf().plainIsSafe;
    table.some(visit, isPlainCsv ? bulkReaderOf(plain) : undefined);
  } catch (error) {
    throw current === undefined ? error : locate(`Row ${current}${owner}`, error);
  }
  return { drafts: [...drafts.values()], notes };
}
