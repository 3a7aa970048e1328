import { type CsvTable, columnKey, openCsv, readCsvTable } from '@marketglass/core/csv';
import { invalidInput, withErrorLocation } from '@marketglass/core/errors';
import { decimalReader } from '@marketglass/core/number-cells';
import { quote } from '@marketglass/core/secrets';
import { timeReader } from '@marketglass/core/time-cells';
import { COMPLETE, type Completeness, mergeWarnings, notice } from '../completeness.ts';
import { readOrderType, readStatus } from '../lean/codes.ts';
import { currencyInName, looksUsListed } from '../lean/currency.ts';
import type { LeanOrder } from '../lean/order.ts';
import { readOption, securityFromTicker } from '../lean/security.ts';
import { hideSecretsIn } from '../typed-secrets/data.ts';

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

/** Whether a row is a total or a note, such as people leave below the data. */
function isRemark({ cells }: CsvTable['rows'][number]): boolean {
  const [first = '', ...others] = Object.values(cells).filter(Boolean);
  return !cells.symbol && (/^(grand )?total/i.test(first) || (others.length === 0 && /^\D{4}/.test(first)));
}

function repeatsNote(rows: CsvTable['rows']): Completeness {
  const repeats = rows.length - new Set(rows.map(({ cells }) => Object.values(cells).join())).size;
  if (repeats === 0) return COMPLETE;
  return notice(
    `Rows that repeat another exactly (${repeats}) count as orders of their own. If they were pasted twice, remove them.`,
  );
}

function unreadColumnsNote({ columns }: CsvTable): Completeness {
  const unread = columns.filter((name) => name !== '' && !KNOWN_COLUMNS.includes(name));
  return unread.length > 0 ? notice(`These columns are not read: ${quote(unread.join(', '), 200)}.`) : COMPLETE;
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

function rowReader({ rows, columns, separator }: CsvTable) {
  const feeColumn = feeColumnOf(columns);
  const column = (name: string) => rows.map(({ cells }) => cells[name] ?? '');
  const readAmount = decimalReader(
    ['price', 'quantity', 'value', ...(feeColumn ? [feeColumn] : [])].flatMap(column),
    separator,
  );
  const readTime = timeReader(column('time'));
  return (cells: CsvTable['rows'][number]['cells']): LeanOrder => {
    const filled = (name: string) => {
      const cell = cells[name.toLowerCase()];
      if (!cell) throw invalidInput(`${name} is empty. The file may be cut off; download it again.`);
      // Spreadsheets and web pages bring non-breaking spaces.
      return cell.normalize('NFKC');
    };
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
      tag: cells.tag || null,
      groupId: null,
      quote: null,
      fee: fee ? { amount: Number(readAmount(fee)), currency: currencyIn(cells.feecurrency) } : null,
      events: null,
      algorithmId: cells.deploy || null,
    };
  };
}

/** The website's export, put in time order, which the file itself is not. */
export function readOrdersCsv(text: string): { orders: LeanOrder[]; completeness: Completeness } {
  const table = hideSecretsIn(readCsvTable(text, REQUIRED));
  const rows = table.rows.filter((row) => !isRemark(row));
  const readRow = rowReader({ ...table, rows });
  const orders = rows.map(({ number, cells }) => withErrorLocation(`Row ${number}`, () => readRow(cells)));
  fillInCurrencies(orders);
  fillInFeeCurrencies(orders);
  const times = orders.map(({ createdAt }) => createdAt);
  // In a file sorted newest first, orders made at one instant are reversed too, and would close the wrong lots.
  const isNewestFirst = times[0] !== times.at(-1) && times.every((time, at) => time <= (times[at - 1] ?? time));
  if (isNewestFirst) orders.reverse();
  return {
    orders: orders.sort((a, b) => a.createdAt - b.createdAt),
    completeness: mergeWarnings(repeatsNote(rows), unreadColumnsNote(table)),
  };
}
