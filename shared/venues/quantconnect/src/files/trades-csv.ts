import { isBlank } from '@marketglass/core/cells';
import { type CsvTable, readCsvTable } from '@marketglass/core/csv';
import { invalidInput, withErrorLocation } from '@marketglass/core/errors';
import { decimalReader } from '@marketglass/core/number-cells';
import { quote } from '@marketglass/core/secrets';
import { timeReader } from '@marketglass/core/time-cells';
import { type Completeness, mergeWarnings } from '../completeness.ts';
import { interned } from '../lean/interning.ts';
import { type ReportedTrade, readTradeSide } from '../lean/reported-trade.ts';
import { hideSecretsIn } from '../typed-secrets/data.ts';
import { type Cells, columnsOf, filledCell, isRemark, repeatsNote, unreadColumnsNote } from './csv-rows.ts';

const REQUIRED = ['Entry Time', 'Symbols', 'Exit Time', 'Direction', 'Entry Price', 'Exit Price', 'Quantity', 'P&L'];
const AMOUNTS = ['entryprice', 'exitprice', 'quantity', 'pl', 'fees', 'mae', 'mfe'];
const KNOWN_COLUMNS = [...AMOUNTS, 'entrytime', 'symbols', 'exittime', 'direction', 'drawdown', 'iswin', 'orderids'];

function readIsWin(cell: string | undefined): boolean | null {
  if (!cell) return null;
  if (!/^([01]([.,]0+)?|true|false)$/i.test(cell)) throw invalidInput(`IsWin is ${quote(cell, 20)}, not 0 or 1.`);
  return /^(1|true)/i.test(cell);
}

/** A spreadsheet may have turned the list into one number, which tells nothing. */
function readOrderIds(cell = ''): number[] | null {
  const ids = cell.split(/[,;] ?/);
  return ids.length > 1 && ids.every((id) => /^\d{1,15}$/.test(id)) ? ids.map(Number) : null;
}

function rowReader(table: CsvTable) {
  const readAmount = decimalReader(columnsOf(table, AMOUNTS), table.separator);
  const readTime = timeReader(columnsOf(table, ['entrytime', 'exittime']));
  return (cells: Cells): ReportedTrade => {
    const amount = (name: string) => Number(readAmount(filledCell(cells, name)));
    const amountIfGiven = (name: string) => (isBlank(cells[name.toLowerCase()]) ? null : amount(name));
    const ticker = interned(filledCell(cells, 'Symbols').toUpperCase());
    return {
      securityId: ticker,
      ticker,
      side: readTradeSide(filledCell(cells, 'Direction')),
      entryTime: readTime(filledCell(cells, 'Entry Time')),
      exitTime: readTime(filledCell(cells, 'Exit Time')),
      entryPrice: amount('Entry Price'),
      exitPrice: amount('Exit Price'),
      quantity: Math.abs(amount('Quantity')),
      pnl: amount('P&L'),
      fees: amountIfGiven('Fees'),
      mae: amountIfGiven('MAE'),
      mfe: amountIfGiven('MFE'),
      isWin: readIsWin(cells.iswin),
      orderIds: readOrderIds(cells.orderids),
    };
  };
}

/** The website's export of LEAN's closed trades, in the order in which they closed. */
export function readTradesCsv(text: string): { trades: ReportedTrade[]; completeness: Completeness } {
  const whole = hideSecretsIn(readCsvTable(text, REQUIRED));
  const table = { ...whole, rows: whole.rows.filter((row) => !isRemark(row, 'symbols')) };
  const readRow = rowReader(table);
  const trades = table.rows.map(({ number, cells }) => withErrorLocation(`Row ${number}`, () => readRow(cells)));
  if (trades.some(({ fees }) => fees) && trades.every(({ fees }) => (fees ?? 0) <= 0)) {
    throw invalidInput('Every fee is negative, which could mean a cost or a rebate. Write costs as positive amounts.');
  }
  return {
    trades: trades.sort((a, b) => (a.exitTime ?? 0) - (b.exitTime ?? 0) || (a.entryTime ?? 0) - (b.entryTime ?? 0)),
    completeness: mergeWarnings(repeatsNote(table, 'trades'), unreadColumnsNote(table, KNOWN_COLUMNS)),
  };
}
