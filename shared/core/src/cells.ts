import { CodedError, invalidInput } from './errors.ts';
import { quote } from './secrets.ts';
import { dateOrderOf, parseTime, type TimeReading } from './time.ts';

/** Cells that share one spelling. An array will do; the search stops at the first cell that settles the matter. */
export interface Cells {
  some(test: (cell: string) => boolean): boolean;
}

function firstAnswer<T>(cells: Cells, ask: (cell: string) => T | undefined): T | undefined {
  let answer: T | undefined;
  cells.some((cell) => {
    answer = ask(cell);
    return answer !== undefined;
  });
  return answer;
}

const BLANK = /^(?:|-+|nan|nat|null|none|#?n\/?a)$/i;

/** Whether a cell says that there is no value, in the words of pandas, Yahoo or a spreadsheet. */
export function isBlank(cell: unknown): boolean {
  if (typeof cell === 'string') return BLANK.test(cell.trim());
  return cell === null || cell === undefined || Number.isNaN(cell);
}

type DecimalMark = '.' | ',';

const PLAIN = /^-?\d+(?:\.\d+)?$/;
const LONGEST_NUMBER = 64;
/** Groups of three, or of two before the last as in India. */
const SPELLINGS = {
  '.': /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,3})?$/i,
  ',': /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d*)?|,\d+)(?:e[+-]?\d{1,3})?$/i,
};

/** Plain decimal text, if the cell is a number when read with this mark. */
function readWith(mark: DecimalMark, cell: string): string | undefined {
  if (cell.length > LONGEST_NUMBER) return undefined;
  const bare = cell
    .replace(/\s+/g, ' ')
    .replace(/ ?\p{Sc} ?/u, '')
    .trim()
    .replaceAll('’', "'")
    .replace('−', '-')
    .replace(/^\((.*)\)$/, '-$1');
  if (!SPELLINGS[mark].test(bare)) return undefined;
  return mark === '.' ? bare.replace(/[,' ]/g, '') : bare.replace(/[.' ]/g, '').replace(',', '.');
}

function decimalMarkOf(cell: string): DecimalMark | undefined {
  if (!/[.,]/.test(cell)) return undefined;
  const [point, comma] = [readWith('.', cell), readWith(',', cell)];
  if ((point === undefined) === (comma === undefined)) return undefined;
  return point === undefined ? ',' : '.';
}

/**
 * Turns cells such as `1.234,50` or `$1,234.50` into plain decimal text. The decimal mark is decided once, from all
 * of a file's numbers. Where none settles it, `1,234` is refused, and so is `1.234` between semicolons.
 */
export function decimalReader(cells: Cells, separator = ','): (cell: string) => string {
  const mark = firstAnswer(cells, decimalMarkOf);
  const doubtful = separator === ';' ? /[.,]/ : /,/;
  const plainIsSafe = mark === '.' || (!mark && separator !== ';');
  return (cell) => {
    if (plainIsSafe && cell.length <= LONGEST_NUMBER && PLAIN.test(cell)) return cell;
    const text = readWith(mark ?? '.', cell);
    if (text === undefined) {
      const mixed = decimalMarkOf(cell) ? ` with the decimal ${mark === ',' ? 'comma' : 'point'} used elsewhere` : '';
      throw invalidInput(`${quote(cell, 40)} is not a number${mixed}.`);
    }
    if (!mark && doubtful.test(cell)) {
      const advice = 'Save the file with commas between cells, decimal points and no thousands separators.';
      throw invalidInput(`${quote(cell, 40)} could hold a decimal mark or a thousands separator. ${advice}`);
    }
    return text;
  };
}

/** Reads a column of times. Whether the day or the month comes first is decided once, for all of it. */
export function timeReader(cells: Cells, reading: TimeReading = {}): (cell: string | number) => number {
  const order = reading.dateOrder ?? firstAnswer(cells, dateOrderOf);
  const settled = { ...reading, dateOrder: order };
  return (cell) => {
    if (typeof cell === 'string' && /^\s*\d[.,]\d{1,8}e\+?\d+\s*$/i.test(cell)) {
      const advice = 'Export the data again, or format the column as whole numbers before saving.';
      throw invalidInput(`The time ${quote(cell, 40)} was rounded by a spreadsheet. ${advice}`);
    }
    return parseTime(cell, settled);
  };
}

/** Runs `read`, and says where a cell that it refuses stands. */
export function located<T>(place: () => string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof CodedError) throw new CodedError(error.code, `${place()}: ${error.message}`);
    throw error;
  }
}
