import { invalidInput } from './errors.ts';
import { refusePackedTimes, refuseShortPackedYear } from './packed-times.ts';
import { quote } from './secrets.ts';
import { dateOrderOf, epochToMs, HOUR, parseTime, type TimeReading } from './time.ts';
import { findZone } from './time-zones.ts';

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

const BLANK = /^\s*(?:(?:-+|nan|nat|null|none|#?n\/?a)\s*)?$/i;

/** Settles most cells of a long file without a pattern. */
export const startsWithDigit = (cell: string) => cell.charCodeAt(0) >= 48 && cell.charCodeAt(0) <= 57;

/** Whether a cell says that there is no value, in the words of pandas, Yahoo or a spreadsheet. */
export function isBlank(cell: unknown): boolean {
  if (typeof cell === 'string') return !startsWithDigit(cell) && BLANK.test(cell);
  return cell === null || cell === undefined || Number.isNaN(cell);
}

type DecimalMark = '.' | ',';

const PLAIN = /^-?\d+(?:\.\d+)?$/;
const PLAIN_WITH_COMMA = /^-?\d+(?:,\d+)?$/;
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
    if (cell.length <= LONGEST_NUMBER) {
      if (plainIsSafe && PLAIN.test(cell)) return cell;
      if (mark === ',' && PLAIN_WITH_COMMA.test(cell)) return cell.replace(',', '.');
    }
    const text = readWith(mark ?? '.', cell);
    if (text === undefined) {
      if (cell.includes('\uFFFD')) throw invalidInput(`${quote(cell, 40)} is not UTF-8 text. Save the file as UTF-8.`);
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

const EPOCH = /^-?\d{1,19}(?:\.\d+)?$/;
const USUAL_EPOCH = /^\d{10,16}$/;
const GROUPED_EPOCH = /^\d{1,3}(?:[,.'\s]\d{3}){3,6}$/;
const COMPACT = /^((?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))([0-2]\d(?:[0-5]\d){0,2})$/;
const ISO_WITH_CLOCK = /^\d{4}-\d\d-\d\d[T ]/;
const MAY_NAME_REGION = /\b(?!utc|gmt|[ap]m\b)[a-z]{2}/i;
/** The year 2200 in seconds. A larger number is milliseconds, even one from the early 1970s. */
const LAST_SECOND = 7.26e9;
const MAX_REMEMBERED_CLOCKS = 100_000;

function refuseSpreadsheetDamage(text: string): void {
  if (/^\d[.,]\d{1,8}e\+?\d+$/i.test(text)) {
    const advice = 'Export the data again, or format the column as whole numbers before saving.';
    throw invalidInput(`The time ${quote(text, 40)} was rounded by a spreadsheet. ${advice}`);
  }
  if (/^\d{5}([.,]\d+)?$/.test(text)) {
    const advice = 'Format the column as dates before saving.';
    throw invalidInput(`The time ${quote(text, 40)} looks like a spreadsheet's count of days. ${advice}`);
  }
}

const ALL_SHORT = /^\s*(\d\d)[/.](\d\d)[/.](\d\d)(?!\d)/;
const DATES_COMPARED = 12;

/** In 24/01/15 the year is taken to be last, so it cannot be the part that changes from one date to the next. */
function refuseShortYearFirst(cells: Cells): void {
  const dates = new Map<string, string[]>();
  cells.some((cell) => {
    const [date, ...parts] = ALL_SHORT.exec(cell) ?? [];
    return date === undefined || dates.set(date, parts).size === DATES_COMPARED;
  });
  const [first = 0, middle = 0, last = 0] = [0, 1, 2].map(
    (at) => new Set([...dates.values()].map((parts) => parts[at])).size,
  );
  if (last <= Math.max(first, middle)) return;
  throw invalidInput(
    `Dates like ${quote([...dates.keys()][0], 20)} could have the year first or last. Write it with four digits.`,
  );
}

/** Reads epoch numbers, and gives nothing for a number that is too small to be one. */
function epochReader(): (epoch: number) => number | undefined {
  let sawMilliseconds = false;
  return (epoch) => {
    const size = Math.abs(epoch);
    sawMilliseconds ||= size >= LAST_SECOND;
    // Long daily histories pass through 1970, where milliseconds are as small as today's seconds.
    const isEarly = size < 1e11 && (size >= LAST_SECOND || (sawMilliseconds && epoch % HOUR === 0));
    const time = isEarly ? epoch : size >= 1e8 ? epochToMs(epoch) : Number.NaN;
    return Math.abs(time) < LAST_SECOND * 1000 ? time : undefined;
  };
}

/** A long file repeats its dates and its times of day, so each is parsed once. */
function isoReader(reading: TimeReading): (text: string) => number {
  // A region's offset changes with the date, so its times of day cannot be remembered.
  if (reading.zone !== undefined && findZone(reading.zone)?.region) return (text) => parseTime(text, reading);
  const clocks = new Map<string, number>();
  let [date, midnight] = ['none', 0];
  return (text) => {
    if (!text.startsWith(date)) [date, midnight] = [text.slice(0, 10), parseTime(text.slice(0, 10))];
    const clock = text.slice(10);
    const known = clocks.get(clock);
    if (known !== undefined) return midnight + known;
    const time = parseTime(text, reading);
    if (clocks.size < MAX_REMEMBERED_CLOCKS && !MAY_NAME_REGION.test(clock)) clocks.set(clock, time - midnight);
    return time;
  };
}

/** Reads a column of times. Whether the day or the month comes first is decided once, for all of it. */
export function timeReader(cells: Cells, reading: TimeReading = {}): (cell: string | number) => number {
  const [readEpoch, readIso] = [epochReader(), isoReader(reading)];
  let settled: TimeReading | undefined;
  let isCompact: boolean | undefined;
  return (cell) => {
    const text = String(cell).trim();
    const usual = isCompact === false && USUAL_EPOCH.test(text) ? readEpoch(Number(text)) : undefined;
    if (usual !== undefined) return usual;
    if (ISO_WITH_CLOCK.test(text)) return readIso(text);
    if (isCompact === undefined) {
      isCompact = COMPACT.test(text);
      if (isCompact) refuseShortPackedYear(cells);
      else if (EPOCH.test(text) || GROUPED_EPOCH.test(text)) refusePackedTimes(cells);
    }
    // Once the column is known to hold dates, none of its numbers may pass for an epoch.
    if (isCompact) return parseTime(text.replace(/^(\d{8})(?=\d)/, '$1 '), reading);
    const digits = EPOCH.test(text) ? text : GROUPED_EPOCH.test(text) ? text.replace(/\D/g, '') : undefined;
    const epoch = digits === undefined ? undefined : readEpoch(Number(digits));
    if (epoch !== undefined) return epoch;
    refuseSpreadsheetDamage(text);
    if (digits !== undefined && !/^(1[89]|20)\d\d(\d{4})?$/.test(digits)) {
      throw invalidInput(`${quote(text, 40)} is not a time in epoch seconds, milliseconds or microseconds.`);
    }
    if (!settled) refuseShortYearFirst(cells);
    settled ??= { dateOrder: firstAnswer(cells, dateOrderOf), shortYears: true, ...reading };
    return parseTime(text, settled);
  };
}
