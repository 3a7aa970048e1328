import { type CsvRow, isFigure, isHeaderRow, openCsv, type VisitRow } from '@marketglass/core/csv';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { MAX_BULK_WIDTH, visitInBulk } from './bulk/visit-in-bulk.ts';
import {
  type ColumnName,
  isNamed,
  isPriceName,
  isPriceRow,
  namedLayout,
  notCandles,
  positionalLayout,
  refuseGarbledNames,
  type Table,
} from './layout.ts';
import { asLeanData } from './lean-data.ts';
import { MAX_FILE_BARS, occursOver, tooMany } from './limits.ts';
import { zoneInTitle } from './zone.ts';

/** Leaves room for title, header and empty rows. */
const MAX_LINES = MAX_FILE_BARS + 1000;

const hasDigits = (cell = '') => /\d/.test(cell);
const priceNames = ({ cells }: CsvRow) => cells.filter(isPriceName).length;
const isData = ({ cells }: CsvRow) => hasDigits(cells[0]) && cells.slice(1).some(isFigure);

/** yfinance names the two levels of its header Price and Ticker, or leaves both unnamed. */
function isTickerRow({ cells: [first = '', ...rest] }: CsvRow, header: CsvRow): boolean {
  if (rest.length !== header.cells.length - 1 || rest.every((cell) => cell === '')) return false;
  if (/^ticker$/i.test(first)) return /^(price|)$/i.test(header.cells[0] ?? '');
  return first === '' && header.cells[0] === '' && rest.every((cell) => cell !== '' && !isFigure(cell));
}

/** The tickers may stand above or below the fields, and a row with only `Date` follows them. */
function readHeader(top: CsvRow[], at: number, header: CsvRow): { names: ColumnName[]; lastRow: number } {
  const tickers = [top[at + 1], top[at - 1]].find((row) => row && isTickerRow(row, header));
  if (!tickers) return { names: header.cells.map((name) => ({ name })), lastRow: header.number };
  const names = header.cells.map((name, index) =>
    index === 0 ? { name: 'date' } : { name, symbol: tickers.cells[index] },
  );
  const lastLevel = Math.max(header.number, tickers.number);
  const next = top.find(({ number }) => number > lastLevel);
  return { names, lastRow: next && isNamed('time', next.cells[0] ?? '') ? next.number : lastLevel };
}

export function csvTable(text: string, path?: string): Table {
  if (occursOver(MAX_LINES, text, '\n')) throw tooMany('rows', MAX_FILE_BARS);
  const csv = openCsv(text);
  const { top, separator } = csv;
  const below = (lastRow: number, repeated?: string[]): Table['some'] => {
    const isRepeat = (cells: string[]) => repeated?.every((name, index) => name === cells[index]?.trim());
    return (visit, bulk) => {
      const visitBelow: VisitRow = (cells, number) => number > lastRow && !isRepeat(cells) && visit(cells, number);
      return bulk && bulk.width <= MAX_BULK_WIDTH && !csv.text.includes('"')
        ? visitInBulk(csv.text, separator, lastRow, visitBelow, bulk)
        : csv.some(visitBelow);
    };
  };
  const zoneAbove = (row: CsvRow) =>
    top
      .slice(0, top.indexOf(row))
      .map(({ cells }) => zoneInTitle(cells))
      .find(Boolean);
  const [header] = top
    .filter((row) => !isData(row) && priceNames(row) > 0)
    .sort((a, b) => priceNames(b) - priceNames(a));
  if (header) {
    const early = top.find(
      (row) => row.number < header.number && row.cells.filter(isFigure).length >= Math.max(3, header.cells.length - 1),
    );
    if (early)
      throw invalidInput(
        `Row ${early.number} holds figures above the header in row ${header.number}. Move the header up.`,
      );
    const { names, lastRow } = readHeader(top, top.indexOf(header), header);
    const layout = namedLayout(names, isHeaderRow(top, header));
    return { layout, zone: zoneAbove(header), separator, some: below(lastRow, header.cells) };
  }
  if (top.length === 0) throw invalidInput('The candle data is empty.');
  const first = top.some(({ cells }) => isPriceRow(cells)) ? top.find(isData) : undefined;
  const above = first ? top[top.indexOf(first) - 1] : top.find((row) => isHeaderRow(top, row));
  // A header in other words may list the columns in another order.
  if (above && (!first || above.cells.filter(Boolean).length >= first.cells.filter(Boolean).length)) {
    if (isHeaderRow(top, above)) refuseGarbledNames(above.cells);
    const found = isHeaderRow(top, above)
      ? ` Row ${above.number} reads ${quote(above.cells.join(separator), 200)}.`
      : '';
    throw invalidInput(`No header names the close.${found} Name the columns time, open, high, low, close, volume.`);
  }
  if (!first) throw notCandles();
  const layout = positionalLayout(first.cells);
  const table = { layout, zone: zoneAbove(first), separator, some: below(first.number - 1) };
  const isNinjaTrader = separator === ';' && /^\d{8} \d{6}$/.test(first.cells[0] ?? '');
  return isNinjaTrader ? { ...table, isEndStamped: true } : asLeanData(table, first.cells, path);
}
