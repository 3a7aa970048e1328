import { type Cells, firstAnswer } from './cells.ts';
import { invalidInput } from './errors.ts';
import { quote } from './secrets.ts';

type DecimalMark = '.' | ',';

const PLAIN = /^-?\d+(?:\.\d+)?$/;
const PLAIN_WITH_COMMA = /^-?\d+(?:,\d+)?$/;
const MAX_NUMBER_LENGTH = 64;
/** Groups of three, or of two before the last as in India. */
const SPELLINGS = {
  '.': /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.\d*)?|\.\d+)(?:e[+-]?\d{1,3})?$/i,
  ',': /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,\d*)?|,\d+)(?:e[+-]?\d{1,3})?$/i,
};

/** Plain decimal text, if the cell is a number when read with this mark. */
function readWith(mark: DecimalMark, cell: string): string | undefined {
  if (cell.length > MAX_NUMBER_LENGTH) return undefined;
  const digits = cell
    .replace(/\s+/g, ' ')
    .replace(/ ?\p{Sc} ?/u, '')
    .trim()
    .replaceAll('’', "'")
    .replace('−', '-')
    .replace(/^\((.*)\)$/, '-$1');
  if (!SPELLINGS[mark].test(digits)) return undefined;
  return mark === '.' ? digits.replace(/[,' ]/g, '') : digits.replace(/[.' ]/g, '').replace(',', '.');
}

function decimalMarkOf(cell: string): DecimalMark | undefined {
  if (!/[.,]/.test(cell)) return undefined;
  const point = readWith('.', cell);
  const comma = readWith(',', cell);
  if ((point === undefined) === (comma === undefined)) return undefined;
  return point === undefined ? ',' : '.';
}

export interface DecimalReader {
  (cell: string): string;
  /** Whether digits around a point, such as `1.234`, mean just what they say. */
  plainIsSafe: boolean;
}

/**
 * Turns cells such as `1.234,50` or `$1,234.50` into plain decimal text. The decimal mark is decided once, from all
 * of a file's numbers. Where none settles it, `1,234` is refused, and so is `1.234` between semicolons.
 */
export function decimalReader(cells: Cells, separator = ','): DecimalReader {
  const mark = firstAnswer(cells, decimalMarkOf);
  const ambiguousMark = separator === ';' ? /[.,]/ : /,/;
  const plainIsSafe = mark === '.' || (!mark && separator !== ';');
  const read = (cell: string) => {
    if (cell.length <= MAX_NUMBER_LENGTH) {
      if (plainIsSafe && PLAIN.test(cell)) return cell;
      if (mark === ',' && PLAIN_WITH_COMMA.test(cell)) return cell.replace(',', '.');
    }
    const text = readWith(mark ?? '.', cell);
    if (text === undefined) {
      if (cell.includes('\uFFFD')) throw invalidInput(`${quote(cell, 40)} is not UTF-8 text. Save the file as UTF-8.`);
      const mixed = decimalMarkOf(cell) ? ` with the decimal ${mark === ',' ? 'comma' : 'point'} used elsewhere` : '';
      throw invalidInput(`${quote(cell, 40)} is not a number${mixed}.`);
    }
    if (!mark && ambiguousMark.test(cell)) {
      const advice = 'Save the file with commas between cells, decimal points and no thousands separators.';
      throw invalidInput(`${quote(cell, 40)} could hold a decimal mark or a thousands separator. ${advice}`);
    }
    return text;
  };
  return Object.assign(read, { plainIsSafe });
}
