import Papa from 'papaparse';
import { CodedError, invalidInput } from './errors.ts';
import { quote } from './secrets.ts';

export interface CsvRow {
  /** Counted from 1, empty rows included, as a spreadsheet shows it. */
  number: number;
  cells: string[];
}

export interface Csv {
  separator: string;
  /** The first rows that are not empty, trimmed, for finding the header among title rows. */
  top: CsvRow[];
  /** Visits each row that is not empty until `visit` returns true. Cells are not trimmed and no row is kept. */
  some(visit: (cells: string[], number: number) => boolean): boolean;
}

const SEPARATORS = ['\t', ';', '|', ','];
const TOP_ROWS = 50;
const SAMPLE_CHARACTERS = 1 << 16;
const CHUNK_CHARACTERS = 1 << 20;
const MAX_ROW_CHARACTERS = 1 << 20;

const isFilled = (cell: string) => cell.trim() !== '';

/** A column's name without letter case, spaces or punctuation: `Adj Close` and `adj_close` are both `adjclose`. */
export function columnKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** The one that splits most rows into the same number of cells. Commas come last, as they may be decimal marks. */
function chooseSeparator(sample: string): string {
  const agreement = SEPARATORS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(sample, { delimiter, preview: 4 * TOP_ROWS, skipEmptyLines: 'greedy' });
    const widths = data.map((cells) => cells.length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  });
  const most = Math.max(...agreement);
  return SEPARATORS.find((_, index) => most > 0 && (agreement[index] ?? 0) >= 0.9 * most) ?? ',';
}

function visitRows(text: string, delimiter: string, visit: (cells: string[], number: number) => boolean): boolean {
  let number = 0;
  let stopped = false;
  let cursor = 0;
  const chunk = ({ data, errors, meta }: Papa.ParseResult<string[]>, parser: Papa.Parser) => {
    // An error past the last whole row belongs to a row that the next chunk completes.
    const broken = errors.find((error) => (error.row ?? 0) < data.length)?.row;
    stopped = data.some((cells, index) => {
      number++;
      if (index === broken) throw invalidInput(`Row ${number} has a quotation mark that is not closed properly.`);
      return cells.some(isFilled) && visit(cells, number);
    });
    cursor += CHUNK_CHARACTERS;
    if (stopped) parser.abort();
    else if (Math.min(cursor, text.length) - meta.cursor > MAX_ROW_CHARACTERS) {
      const cause = `Row ${number + 1} is over ${MAX_ROW_CHARACTERS} characters long`;
      throw new CodedError('limit_exceeded', `${cause}. Check for a quotation mark that is not closed.`);
    }
  };
  // The published types allow chunks only for files, though text is read the same way.
  const config = { delimiter, newline: '\n', chunkSize: CHUNK_CHARACTERS, chunk, complete() {} };
  Papa.parse(text, config as Papa.ParseConfig);
  return stopped;
}

export function openCsv(raw: string): Csv {
  // A file that was added to on another system has two kinds of line ending, and the parser expects one.
  const text = /\r(?!\n)/.test(raw) ? raw.replace(/\r\n?/g, '\n') : raw;
  const separator = chooseSeparator(text.slice(0, SAMPLE_CHARACTERS));
  const some: Csv['some'] = (visit) => visitRows(text, separator, visit);
  const top: CsvRow[] = [];
  some((cells, number) => top.push({ number, cells: cells.map((cell) => cell.trim()) }) === TOP_ROWS);
  return { separator, top, some };
}

/** Cells beyond the header mean that a separator inside a value has shifted the columns. */
export function checkRowWidth(cells: readonly unknown[], width: number, row: string): void {
  if (cells.length <= width || !cells.slice(width).some((cell) => isFilled(String(cell ?? '')))) return;
  const advice = 'Put quotation marks around values that hold the separator.';
  throw invalidInput(`${row} has ${cells.length} cells where ${width} are expected. ${advice}`);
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
    const found = `Row ${header.number} reads ${quote(header.cells.join(', '), 200)}`;
    throw invalidInput(`The file has no column named ${missingFrom(header).join(' or ')}. ${found}.`);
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
