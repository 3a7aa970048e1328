import { type CsvRow, openCsv } from '@marketglass/core/csv';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { type ColumnName, isNamed, isPriceName, namedLayout, positionalLayout, type Table } from './layout.ts';
import { MAX_FILE_BARS, occursOver, tooMany } from './limits.ts';

/** Leaves room for title, header and empty rows. */
const MAX_LINES = MAX_FILE_BARS + 1000;

const hasDigits = (cell = '') => /\d/.test(cell);
const isFigure = (cell: string) => hasDigits(cell) && !/\p{L}{2}/u.test(cell);
const priceNames = ({ cells }: CsvRow) => cells.filter(isPriceName).length;
const isData = ({ cells }: CsvRow) => hasDigits(cells[0]) && cells.slice(1).some(isFigure);

/** yfinance puts tickers in a row of their own, above or below the fields, and then a row with only `Date`. */
function readHeader(top: CsvRow[], at: number, header: CsvRow): { names: ColumnName[]; lastRow: number } {
  const tickers = [top[at + 1], top[at - 1]].find((row) => {
    const [first = '', ...rest] = row?.cells ?? [];
    const isLevel = /^ticker$/i.test(first)
      ? /^(price|)$/i.test(header.cells[0] ?? '')
      : first === '' && !header.cells[0];
    return (
      isLevel &&
      rest.length === header.cells.length - 1 &&
      rest.some((cell) => cell !== '') &&
      !(first === '' && rest.some(isFigure))
    );
  });
  if (!tickers) return { names: header.cells.map((name) => ({ name })), lastRow: header.number };
  const names = header.cells.map((name, index) =>
    index === 0 ? { name: 'date' } : { name, symbol: tickers.cells[index] },
  );
  const lastLevel = Math.max(header.number, tickers.number);
  const next = top.find(({ number }) => number > lastLevel);
  return { names, lastRow: next && isNamed('time', next.cells[0] ?? '') ? next.number : lastLevel };
}

export function csvTable(text: string): Table {
  if (occursOver(MAX_LINES, text, '\n')) throw tooMany('rows', MAX_FILE_BARS);
  const { top, separator, some } = openCsv(text);
  const below = (lastRow: number, repeated?: string[]): Table['some'] => {
    const isRepeat = (cells: string[]) => repeated?.every((name, index) => name === cells[index]?.trim());
    return (visit) => some((cells, number) => number > lastRow && !isRepeat(cells) && visit(cells, number));
  };
  const [header] = top
    .filter((row) => priceNames(row) > 0 && !isData(row))
    .sort((a, b) => priceNames(b) - priceNames(a));
  if (header) {
    const { names, lastRow } = readHeader(top, top.indexOf(header), header);
    return { layout: namedLayout(names), separator, some: below(lastRow, header.cells) };
  }
  const first = top.find(isData);
  const above = first ? top[top.indexOf(first) - 1] : top[0];
  // A header in other words may list the columns in another order.
  const isUnknownHeader = above && first && above.cells.filter(Boolean).length >= first.cells.filter(Boolean).length;
  if (!first || isUnknownHeader) {
    if (!above) throw invalidInput('The candle data is empty.');
    const found = `Row ${above.number} reads ${quote(above.cells.join(separator), 200)}`;
    throw invalidInput(`No header names the close. ${found}. Name the columns time, open, high, low, close, volume.`);
  }
  return { layout: positionalLayout(first.cells), separator, some: below(first.number - 1) };
}
