import { decimalReader, timeReader } from '@marketglass/core/cells';
import { type CsvTable, columnKey, openCsv, readCsvTable } from '@marketglass/core/csv';
import { invalidInput, located } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { type Caveats, noting, WHOLE } from '../lean/backtest.ts';
import { readOrderType, readStatus } from '../lean/codes.ts';
import type { LeanOrder } from '../lean/order.ts';
import { securityFromTicker } from '../lean/security.ts';
import { hideSecretsIn } from '../typed-secrets/data.ts';

const REQUIRED = ['Time', 'Symbol', 'Price', 'Quantity', 'Status'];

/** The largest number of `names` that any one of the first rows holds. */
function countColumns(text: string, names: string[]): number {
  const rows = openCsv(text).top.map(({ cells }) => cells.map(columnKey));
  return Math.max(0, ...rows.map((keys) => names.filter((name) => keys.includes(columnKey(name))).length));
}

export const isTradesCsv = (text: string) => countColumns(text, ['Entry Time', 'Exit Time']) === 2;

/** Two known columns show that the file is a table, so that an error may quote its header. */
export const isOrdersCsv = (text: string) => countColumns(text, REQUIRED) >= 2;

/** The export signs its quantities. A file that was reworked may have a column for the side instead. */
function signed(quantity: number, side: string | undefined): number {
  if (!side || (/^buy$/i.test(side) && quantity >= 0)) return quantity;
  if (/^sell$/i.test(side)) return -Math.abs(quantity);
  throw invalidInput(`The side ${quote(side, 20)} does not go with the quantity ${quantity}. Write Buy or Sell.`);
}

/** A total, or a line of words such as people leave below the data. */
function isRemark({ cells }: CsvTable['rows'][number]): boolean {
  const [first = '', ...others] = Object.values(cells).filter(Boolean);
  return !cells.symbol && (/^(grand )?total/i.test(first) || (others.length === 0 && /^\D{4}/.test(first)));
}

function repeatsNote(rows: CsvTable['rows']): Caveats {
  const repeats = rows.length - new Set(rows.map(({ cells }) => Object.values(cells).join())).size;
  if (repeats === 0) return WHOLE;
  return noting(
    `Rows that repeat another exactly (${repeats}) count as orders of their own. If they were pasted twice, remove them.`,
  );
}

function rowReader({ rows, separator }: CsvTable) {
  const column = (name: string) => rows.map(({ cells }) => cells[name] ?? '');
  const readAmount = decimalReader(['price', 'quantity', 'value'].flatMap(column), separator);
  const readTime = timeReader(column('time'));
  return (cells: CsvTable['rows'][number]['cells']): LeanOrder => {
    const filled = (name: string) => {
      const cell = cells[name.toLowerCase()];
      if (!cell) throw invalidInput(`${name} is empty. The file may be cut off; download it again.`);
      // Spreadsheets and web pages bring non-breaking spaces.
      return cell.normalize('NFKC');
    };
    return {
      id: null,
      security: securityFromTicker(filled('Symbol').toUpperCase()),
      type: cells.type ? readOrderType(filled('Type')) : null,
      status: readStatus(filled('Status')),
      quantity: signed(Number(readAmount(filled('Quantity'))), cells.direction || cells.side),
      price: Number(readAmount(filled('Price'))),
      currency: null,
      limitPrice: null,
      triggerPrice: null,
      createdAt: readTime(filled('Time')),
      filledAt: null,
      tag: cells.tag || null,
      groupId: null,
      quote: null,
      events: null,
      algorithmId: cells.deploy || null,
    };
  };
}

/** The website's export, put in time order, which the file itself is not. */
export function readOrdersCsv(text: string): { orders: LeanOrder[]; caveats: Caveats } {
  const table = hideSecretsIn(readCsvTable(text, REQUIRED));
  const rows = table.rows.filter((row) => !isRemark(row));
  const readRow = rowReader({ ...table, rows });
  const orders = rows.map(({ number, cells }) => located(`Row ${number}`, () => readRow(cells)));
  const times = orders.map(({ createdAt }) => createdAt);
  // Then orders made at one instant are the wrong way round too, and would close the wrong lots.
  const isNewestFirst = times[0] !== times.at(-1) && times.every((time, at) => time <= (times[at - 1] ?? time));
  if (isNewestFirst) orders.reverse();
  return { orders: orders.sort((a, b) => a.createdAt - b.createdAt), caveats: repeatsNote(rows) };
}
