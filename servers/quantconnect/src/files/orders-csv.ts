import { decimalReader, timeReader } from '@marketglass/core/cells';
import { type CsvTable, columnKey, openCsv, readCsvTable } from '@marketglass/core/csv';
import { invalidInput, located } from '@marketglass/core/errors';
import { readOrderType, readStatus } from '../lean/codes.ts';
import type { LeanOrder } from '../lean/order.ts';
import { securityFromTicker } from '../lean/security.ts';

const REQUIRED = ['Time', 'Symbol', 'Price', 'Quantity', 'Status'];

function hasColumns(text: string, names: string[]): boolean {
  return openCsv(text).top.some(({ cells }) => names.every((name) => cells.map(columnKey).includes(columnKey(name))));
}

export const isTradesCsv = (text: string) => hasColumns(text, ['Entry Time', 'Exit Time']);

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
      quantity: Number(readAmount(filled('Quantity'))),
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
export function readOrdersCsv(text: string): LeanOrder[] {
  const table = readCsvTable(text, REQUIRED);
  const rows = table.rows.filter(({ cells }) => cells.symbol || !/^(grand )?total/i.test(cells.time ?? ''));
  const readRow = rowReader({ ...table, rows });
  return rows
    .map(({ number, cells }) => located(`Row ${number}`, () => readRow(cells)))
    .sort((a, b) => a.createdAt - b.createdAt);
}
