import Papa from 'papaparse';
import { groupBy } from './collections.ts';
import { CodedError, invalidInput } from './errors.ts';
import { quote } from './secrets.ts';

export interface CsvRow {
  /** Counted from 1, empty rows included, as a spreadsheet shows it. */
  number: number;
  cells: string[];
}

export type VisitRow = (cells: string[], number: number) => boolean;

export interface Csv {
  separator: string;
  /** The first rows that are not empty, trimmed, for finding the header among title rows. */
  top: CsvRow[];
  /** All of it, with a line feed between rows. */
  text: string;
  /** Visits each row that is not empty until `visit` returns true. Cells are not trimmed and no row is kept. */
  some(visit: VisitRow): boolean;
}

const SEPARATORS = ['\t', ';', '|', ','];
const TOP_ROWS = 50;
const SAMPLE_CHARACTERS = 1 << 16;
/** Most visits stop within the first few rows. */
const FIRST_CHUNK_CHARACTERS = 1 << 12;
const CHUNK_CHARACTERS = 1 << 15;
const MAX_ROW_CHARACTERS = 1 << 20;

const isFilled = (cell: string) => cell.trim() !== '';

/** A column's name without letter case, spaces or punctuation: `Adj Close` and `adj_close` are both `adjclose`. */
export function columnKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** Whether the text is JSON, even under a comment or a Markdown fence. A first bracket is no proof: a CSV's title may have one. */
export function looksLikeJson(text: string): boolean {
  return /^\s*((\/[/*]|```).*\n\s*)?(\{|\[\s*([[\]{"]|[\d.]+\s*[,\]]|$))/.test(text.slice(0, SAMPLE_CHARACTERS));
}

const HOLDS_A_TIME = /\d{4}|\d[/.:-]\d/;

function splitBy(delimiter: string, sample: string) {
  const { data } = Papa.parse<string[]>(sample, {
    delimiter,
    newline: '\n',
    preview: 4 * TOP_ROWS,
    skipEmptyLines: 'greedy',
  });
  const byWidth = groupBy(
    data.filter(({ length }) => length > 1),
    ({ length }) => length,
  );
  const [agreeing = []] = [...byWidth.values()].sort((a, b) => b.length - a.length);
  return {
    delimiter,
    rows: agreeing.length,
    splitsHeader: agreeing.some((cells) => !HOLDS_A_TIME.test(cells.join(' '))),
  };
}

/**
 * Picks the separator that splits most rows into the same number of cells. It should split the header too, which a
 * character inside every row's tag does not.
 * Commas come last, as they may be decimal marks.
 */
function chooseSeparator(sample: string): string {
  const marks = SEPARATORS.filter((mark) => sample.includes(mark));
  if (marks.every((mark) => mark === ',')) return ',';
  const splits = marks.map((mark) => splitBy(mark, sample));
  const most = Math.max(1, ...splits.map(({ rows }) => rows));
  const likely = splits.filter(({ rows }) => rows >= 0.9 * most);
  return (likely.find(({ splitsHeader }) => splitsHeader) ?? likely[0])?.delimiter ?? ',';
}

function rowTooLong(number: number): CodedError {
  const cause = `Row ${number} is over ${MAX_ROW_CHARACTERS} characters long`;
  return new CodedError('limit_exceeded', `${cause}. Check for a quotation mark that is not closed.`);
}

/** The cells of a row that has no quotation marks, or undefined if it is empty. */
export function cellsOfLine(line: string, separator: string, number: number): string[] | undefined {
  if (line.length > MAX_ROW_CHARACTERS) throw rowTooLong(number);
  const cells = line.replace(/\r$/, '').split(separator);
  return cells.some(isFilled) ? cells : undefined;
}

/** Parses a small stretch at a time, so that memory holds only a few rows however long the file is. */
function visitRows(text: string, delimiter: string, visit: VisitRow): boolean {
  const parser = new Papa.Parser({ delimiter, newline: '\n' });
  let number = 0;
  let start = 0;
  let size = FIRST_CHUNK_CHARACTERS;
  while (start < text.length) {
    const isLast = start + size >= text.length;
    const stretch = text.slice(start, start + size) + (isLast ? '\n' : '');
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(stretch, 0, !isLast);
    for (const [index, cells] of data.entries()) {
      number++;
      if (index === errors[0]?.row)
        throw invalidInput(`Row ${number} has a quotation mark that is not closed properly.`);
      if (cells.at(-1)?.endsWith('\r')) cells.push(cells.pop()?.slice(0, -1) ?? '');
      if (cells.some(isFilled) && visit(cells, number)) return true;
    }
    if (isLast) break;
    if (data.length > 0) {
      start += meta.cursor;
      size = CHUNK_CHARACTERS;
    } else if (size < MAX_ROW_CHARACTERS) size *= 2;
    else throw rowTooLong(number + 1);
  }
  return false;
}

export function openCsv(raw: string): Csv {
  // Rows are split at line feeds, which old Mac files lack.
  const text = (raw.includes('\r') ? raw.replace(/\r(?!\r?\n)/g, '\n') : raw).replace(/^\uFEFF/, '');
  const separator = chooseSeparator(text.slice(0, SAMPLE_CHARACTERS));
  const some: Csv['some'] = (visit) => visitRows(text, separator, visit);
  const top: CsvRow[] = [];
  some((cells, number) => top.push({ number, cells: cells.map((cell) => cell.trim()) }) === TOP_ROWS);
  return { separator, top, text, some };
}

/** Refuses a row that is wider than the header, since a separator inside a value has then shifted the columns. */
export function checkRowWidth(cells: readonly unknown[], width: number, row: string): void {
  if (cells.length <= width || !cells.slice(width).some((cell) => isFilled(String(cell ?? '')))) return;
  const advice = 'Put quotation marks around values that hold the separator.';
  throw invalidInput(`${row} has ${cells.length} cells where ${width} are expected. ${advice}`);
}

/** A number, a date or a time, as opposed to a word. */
export const isFigure = (cell: string) => /\d/.test(cell) && !/\p{L}{2}/u.test(cell);

/**
 * Whether a row is a table's header: several names, above a row of the same width that holds a number. An error may
 * quote only such a row, because any other file may be a key, a token or a list of settings.
 */
export function isHeaderRow(top: readonly CsvRow[], row: CsvRow): boolean {
  const { cells } = row;
  const below = top[top.indexOf(row) + 1]?.cells ?? [];
  const areNames = cells.filter(isFilled).length > 1 && !cells.some((cell) => isFigure(cell) || /[=:]/.test(cell));
  return areNames && below.length === cells.length && below.some(isFigure);
}

export interface CsvTable {
  separator: string;
  /** As `columnKey` spells them. */
  columns: string[];
  /** Trimmed cells by column key. A cell that a short row lacks is undefined. */
  rows: { number: number; cells: Record<string, string | undefined> }[];
}

/** Every row below the first one that names all the `required` columns. */
export function readCsvTable(text: string, required: readonly string[]): CsvTable {
  const csv = openCsv(text);
  const missingFrom = ({ cells }: CsvRow) => required.filter((name) => !cells.map(columnKey).includes(columnKey(name)));
  const [header] = csv.top.toSorted((a, b) => missingFrom(a).length - missingFrom(b).length);
  if (!header) throw invalidInput('The file is empty.');
  if (missingFrom(header).length > 0) {
    const found = isHeaderRow(csv.top, header)
      ? ` Row ${header.number} reads ${quote(header.cells.join(', '), 200)}.`
      : '';
    throw invalidInput(`The file has no column named ${missingFrom(header).join(' or ')}.${found}`);
  }
  const columns = header.cells.map(columnKey);
  const twice = required.find((name) => columns.indexOf(columnKey(name)) !== columns.lastIndexOf(columnKey(name)));
  if (twice) throw invalidInput(`The file has two columns named ${twice}. Remove one.`);
  const rows: CsvTable['rows'] = [];
  csv.some((cells, number) => {
    if (number <= header.number || columns.every((key, index) => key === columnKey(cells[index] ?? ''))) return false;
    checkRowWidth(cells, columns.length, `Row ${number}`);
    rows.push({ number, cells: Object.fromEntries(columns.map((key, index) => [key, cells[index]?.trim()])) });
    return false;
  });
  return { separator: csv.separator, columns, rows };
}
