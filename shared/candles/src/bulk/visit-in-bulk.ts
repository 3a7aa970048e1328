import { cellsOfLine, type VisitRow } from '@marketglass/core/csv';
import { CsvBlock, type LineRules } from './csv-block.ts';

/** Lines of a block that keep a reader's rules: those from `from` to before `to`. */
export interface Run {
  block: CsvBlock;
  from: number;
  to: number;
  /** The row number of the block's line 0. */
  firstRow: number;
  /** How many lines the text would have, if all were as long as the block's. */
  linesToExpect: number;
}

export interface BulkReader extends LineRules {
  /** Deals with a run's lines in order. Gives the first that it leaves to be visited as cells, or `to`. */
  take(run: Run): number;
}

/** With more columns, too few lines would fit in a block. */
export const MAX_BULK_WIDTH = 256;

/** Every read on a thread uses this one, so a visitor that reads the table again must not do so in bulk. */
let threadsBlock: CsvBlock | undefined;

/** Goes through a CSV that has no quotation marks. Below the row `headerEnd`, it visits only what `reader` leaves. */
export function visitInBulk(text: string, separator: string, headerEnd: number, visit: VisitRow, reader: BulkReader) {
  const visitLine = (line: string, row: number) => {
    const cells = cellsOfLine(line, separator, row);
    return cells !== undefined && visit(cells, row);
  };
  const visitBlock = (block: CsvBlock, firstRow: number) => {
    const linesToExpect = Math.ceil((block.lines * text.length) / block.length);
    for (let from = 0; from < block.lines; from++) {
      const to = firstRow + from > headerEnd ? block.nextRejected(from) : from;
      if (to > from) from = reader.take({ block, from, to, firstRow, linesToExpect });
      if (from < block.lines && visitLine(block.text(from), firstRow + from)) return true;
    }
    return false;
  };
  threadsBlock ??= new CsvBlock();
  const block = threadsBlock;
  try {
    for (let start = 0, row = 1; start < text.length; ) {
      block.read(text, start, separator, reader);
      if (block.lines > 0) {
        if (visitBlock(block, row)) return true;
        start += block.length;
        row += block.lines;
      } else {
        const feed = text.indexOf('\n', start);
        const end = feed < 0 ? text.length : feed;
        if (visitLine(text.slice(start, end), row++)) return true;
        start = end + 1;
      }
    }
    return false;
  } finally {
    block.forgetText();
  }
}
