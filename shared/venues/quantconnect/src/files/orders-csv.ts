import { type CsvTable, columnKey, openCsv, readCsvTable } from '@marketglass/core/csv';
import { invalidInput, withErrorLocation } from '@marketglass/core/errors';
import { decimalReader } from '@marketglass/core/number-cells';
import { quote } from '@marketglass/core/secrets';
import { timeReader } from '@marketglass/core/time-cells';
import { type Completeness, mergeWarnings } from '../completeness.ts';
import { readOrderType, readStatus } from '../lean/codes.ts';
import { currencyInName, looksUsListed } from '../lean/currency.ts';
import { interned } from '../lean/interning.ts';
import type { LeanOrder } from '../lean/order.ts';
import { readOption, securityFromTicker } from '../lean/security.ts';
import { hideSecretsIn } from '../typed-secrets/data.ts';
import { type Cells, columnsOf, filledCell, isRemark, repeatsNote, unreadColumnsNote } from './csv-rows.ts';

const REQUIRED = ['Time', 'Symbol', 'Price', 'Quantity', 'Status'];
/** The export has no fees, but a file that was reworked may have them under one of these names. */
const FEE_COLUMNS = ['fee', 'fees', 'orderfee', 'commission', 'commissions'];
const OPTIONAL_COLUMNS = ['type', 'value', 'tag', 'deploy', 'side', 'direction', 'currency', 'feecurrency'];
const KNOWN_COLUMNS = [...REQUIRED.map(columnKey), ...OPTIONAL_COLUMNS, ...FEE_COLUMNS];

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

function feeColumnOf(columns: string[]): string | undefined {
  const found = columns.filter((name) => FEE_COLUMNS.includes(name));
  if (found.length > 1) throw invalidInput(`It has several columns of fees: ${found.join(' and ')}. Keep one.`);
  return found[0];
}

const currencyIn = (cell: string | undefined) => cell?.toUpperCase().slice(0, 20) || null;

/** Beside pairs, US shares and contracts count as USD so that they add up with EURUSD. Alone, they need no currency. */
function fillInCurrencies(orders: LeanOrder[]): void {
  const named = new Map<string, string | null>();
  for (const { security, currency } of orders) {
    if (currency || !named.has(security.id)) named.set(security.id, currency ?? currencyInName(security));
  }
  const hasNamed = [...named.values()].some(Boolean);
  for (const order of orders) {
    order.currency ??= named.get(order.security.id) ?? (hasNamed && looksUsListed(order.security) ? 'USD' : null);
  }
}

/** A fee with no currency of its own is in that of the prices, which is plain only where they have just one. */
function fillInFeeCurrencies(orders: LeanOrder[]): void {
  const fees = orders.flatMap(({ fee }) => (fee?.amount ? [fee] : []));
  if (fees.length > 0 && fees.every(({ amount }) => amount < 0)) {
    throw invalidInput('Every fee is negative, which could mean a cost or a rebate. Write costs as positive amounts.');
  }
  const currencies = new Set(orders.map(({ currency }) => currency));
  if (currencies.size > 1 && fees.some(({ currency }) => !currency)) {
    throw invalidInput(
      'Its prices are in several currencies, so that of its fees is unknown. Add a Fee Currency column.',
    );
  }
  for (const fee of fees) fee.currency ??= orders[0]?.currency ?? null;
}

function rowReader(table: CsvTable) {
  const { columns, separator } = table;
  const feeColumn = feeColumnOf(columns);
  const amounts = ['price', 'quantity', 'value', ...(feeColumn ? [feeColumn] : [])];
  const readAmount = decimalReader(columnsOf(table, amounts), separator);
  const readTime = timeReader(columnsOf(table, ['time']));
  return (cells: Cells): LeanOrder => {
    const filled = (name: string) => filledCell(cells, name);
    const security = securityFromTicker(filled('Symbol').toUpperCase());
    const price = Number(readAmount(filled('Price')));
    // An exercise has its strike for a price, which would otherwise be taken for a premium.
    const isExercise = !columns.includes('type') && readOption(security)?.strike === price;
    const fee = feeColumn && cells[feeColumn];
    return {
      id: null,
      security,
      type: cells.type ? readOrderType(filled('Type')) : isExercise ? 'option_exercise' : null,
      status: readStatus(filled('Status')),
      quantity: signed(Number(readAmount(filled('Quantity'))), cells.direction || cells.side),
      price,
      currency: currencyIn(cells.currency),
      limitPrice: null,
      triggerPrice: null,
      createdAt: readTime(filled('Time')),
      filledAt: null,
      tag: interned(cells.tag || null),
      groupId: null,
      quote: null,
      fee: fee ? { amount: Number(readAmount(fee)), currency: currencyIn(cells.feecurrency) } : null,
      events: null,
      algorithmId: interned(cells.deploy || null),
    };
  };
}

/** The website's export, put in time order, which the file itself is not. */
export function readOrdersCsv(text: string): { orders: LeanOrder[]; completeness: Completeness } {
  const whole = hideSecretsIn(readCsvTable(text, REQUIRED));
  const table = { ...whole, rows: whole.rows.filter((row) => !isRemark(row, 'symbol')) };
  const readRow = rowReader(table);
  const orders = table.rows.map(({ number, cells }) => withErrorLocation(`Row ${number}`, () => readRow(cells)));
  fillInCurrencies(orders);
  fillInFeeCurrencies(orders);
  const times = orders.map(({ createdAt }) => createdAt);
  // In a file sorted newest first, orders made at one instant are reversed too, and would close the wrong lots.
  const isNewestFirst = times[0] !== times.at(-1) && times.every((time, at) => time <= (times[at - 1] ?? time));
  if (isNewestFirst) orders.reverse();
  return {
    orders: orders.sort((a, b) => a.createdAt - b.createdAt),
    completeness: mergeWarnings(repeatsNote(table, 'orders'), unreadColumnsNote(table, KNOWN_COLUMNS)),
  };
}
