// Reads one row's cells, whatever their spelling.
import { typicalPrice } from '@marketglass/core/bars';
import { type Cells, isBlank, startsWithDigit } from '@marketglass/core/cells';
import { invalidInput } from '@marketglass/core/errors';
import type { DecimalReader } from '@marketglass/core/number-cells';
import { quote } from '@marketglass/core/secrets';
import { isoTime, type TimeReading } from '@marketglass/core/time';
import { timeReader } from '@marketglass/core/time-cells';
import type { Draft } from './draft.ts';
import { figureColumns, isClock, type Layout, type PriceColumns, type Table } from './layout.ts';
import type { SideColumns } from './quotes.ts';

/** Yahoo's opens and closes stray a little outside the range. More than this share is a wrong column or a typo. */
const MAX_STRAY = 0.01;
const ROUNDING = 1e-9;
const EXPONENTS: Record<string, string> = { k: 'e3', m: 'e6', b: 'e9' };
/** A time of day with no offset or zone after it. */
const ENDS_IN_CLOCK = /[T ]\d\d?:?\d\d(?::?\d\d(?:[.,]\d{1,9})?)?(?: ?[ap]m)? ?$/i;

export type Row = readonly unknown[];
type ReadNumber = (cell: unknown, field: string) => number;

/** The cells that can show the decimal mark. Beside prices like `100.923`, only `10,90M` or `-1,04%` may do so. */
export function figureCells(table: Table): Cells {
  const columns = new Set(table.layout.prices.flatMap(figureColumns));
  const isFigure = (cell: unknown, index: number): cell is string =>
    typeof cell === 'string' && (columns.has(index) || cell.endsWith('%'));
  const withoutUnit = (cell: string) => (startsWithDigit(cell.slice(-1)) ? cell : cell.replace(/[kmb%]\s*$/i, ''));
  return {
    some: (test) =>
      table.some((cells) => cells.some((cell, index) => isFigure(cell, index) && test(withoutUnit(cell)))),
  };
}

/** The time column as text. Numbers are included, since a JSON number may be a date and a clock run together. */
const timeCells = (table: Table, column: number): Cells => ({
  some: (test) => table.some((cells) => typeof cells[column] !== 'object' && test(String(cells[column]))),
});

export function scalar(cell: unknown, field: string): string | number {
  if (isBlank(cell)) throw invalidInput(`The ${field} is missing.`);
  if (typeof cell === 'string' || typeof cell === 'number') return cell;
  throw invalidInput(`The ${field} is neither a number nor text.`);
}

export function numberReader(decimalReaderOf: () => DecimalReader): ReadNumber {
  return (cell, field) => {
    if (typeof cell === 'number' && Number.isFinite(cell)) return cell;
    const text = String(scalar(cell, field));
    const decimal = decimalReaderOf();
    const suffix = field === 'volume' && !startsWithDigit(text.slice(-1)) ? /[kmb](?=\s*$)/i.exec(text) : null;
    const value = Number.parseFloat(
      suffix ? decimal(text.slice(0, suffix.index)) + EXPONENTS[suffix[0].toLowerCase()] : decimal(text),
    );
    if (!Number.isFinite(value)) throw invalidInput(`The ${field} ${quote(text, 40)} is not a usable number.`);
    return value;
  };
}

export function rowTimeReader(table: Table, reading: TimeReading) {
  const { time, clock, zone, zoneColumn } = table.layout;
  const inZone = { ...reading, zone: zone ?? table.zone };
  const read = timeReader(timeCells(table, time), inZone);
  const readWhole = timeReader(timeCells(table, clock ?? time), inZone);
  const withZone = (cell: string | number, cells: Row) => {
    const own = zoneColumn === undefined ? undefined : cells[zoneColumn];
    return !isBlank(own) && ENDS_IN_CLOCK.test(String(cell)) ? `${cell} ${scalar(own, 'time zone')}` : cell;
  };
  const readTime = (cells: Row) => {
    if (clock === undefined || isBlank(cells[clock])) return read(withZone(scalar(cells[time], 'time'), cells));
    const rest = String(scalar(cells[clock], 'time')).trim();
    // Next to a date column, `time` is either the time of day (Stooq writes 093000) or a full date and time.
    if (!isClock(rest) && !/^(\d{5,6}|0|\d\d?:.*)$/.test(rest)) return readWhole(withZone(rest, cells));
    return read(withZone(`${scalar(cells[time], 'time')} ${/^\d{5}$/.test(rest) ? `0${rest}` : rest}`, cells));
  };
  return { readTime, readEpochs: read.readEpochs };
}

function readPrice(cells: Row, index: number, field: string, read: ReadNumber): number {
  const price = read(cells[index], field);
  if (price <= 0) throw invalidInput(`The ${field} is ${price}, and prices must be above zero.`);
  return price;
}

function readVolume(cells: Row, index: number | undefined, read: ReadNumber): number {
  const cell = index === undefined ? undefined : cells[index];
  const volume = isBlank(cell) ? Number.NaN : read(cell, 'volume');
  if (volume < 0) throw invalidInput(`The volume is ${volume}, which is below zero.`);
  return volume;
}

function adviceOn(cells: Row, { open, high, low, close }: PriceColumns, { positional }: Layout): string {
  const prices = [open, high, low, close].flatMap((index) => (index === undefined ? [] : String(cells[index]).trim()));
  const grouped = prices.find((price) => /^[1-9]\.\d{3}$/.test(price));
  if (grouped && prices.some((price) => /^\d{3}$/.test(price))) {
    return `${quote(grouped, 40)} was read with a decimal point. Save the file with no thousands separators.`;
  }
  return positional
    ? 'With no header, the order is taken as time, open, high, low, close, volume. If it is another, add a header.'
    : 'Correct or remove the row.';
}

/** Each side is sampled on its own, so an ask can be written below its bid. It is then raised to the bid. */
function addAsk({ bars, columns }: Draft, at: number, cells: Row, ask: SideColumns, read: ReadNumber): void {
  const priceOf = (field: keyof SideColumns, standIn: number) => {
    const index = columns[field] === undefined ? undefined : ask[field];
    const price = index === undefined ? standIn : readPrice(cells, index, `ask ${field}`, read);
    return Math.max(price, bars[field][at] ?? 0);
  };
  const close = priceOf('close', 0);
  const open = priceOf('open', close);
  bars.askOpen[at] = open;
  bars.askHigh[at] = Math.max(priceOf('high', close), open, close);
  bars.askLow[at] = Math.min(priceOf('low', close), open, close);
  bars.askClose[at] = close;
}

export function addBar(draft: Draft, cells: Row, row: number, time: number, layout: Layout, read: ReadNumber): void {
  const { columns } = draft;
  const close = readPrice(cells, columns.close, 'close', read);
  const open = columns.open === undefined ? close : readPrice(cells, columns.open, 'open', read);
  const top = Math.max(open, close);
  const bottom = Math.min(open, close);
  const high = columns.high === undefined ? top : readPrice(cells, columns.high, 'high', read);
  const low = columns.low === undefined ? bottom : readPrice(cells, columns.low, 'low', read);
  const stray = Math.max(top / high, low / bottom) - 1;
  if (high < low || stray > (layout.positional ? ROUNDING : MAX_STRAY)) {
    const fault =
      high < low
        ? `the high ${high} is below the low ${low}`
        : `the open ${open} or the close ${close} is outside the low ${low} and the high ${high}`;
    throw invalidInput(`At ${isoTime(time)} ${fault}. ${adviceOn(cells, columns, layout)}`);
  }
  if (stray > ROUNDING) draft.widened.add(row);
  const quoteVolume = readVolume(cells, columns.quoteVolume, read);
  const volume =
    columns.volume === undefined
      ? quoteVolume / typicalPrice(high, low, close)
      : readVolume(cells, columns.volume, read);
  const adjustedCell = columns.adjustedClose === undefined ? undefined : cells[columns.adjustedClose];
  const adjustedClose = isBlank(adjustedCell) ? Number.NaN : read(adjustedCell, 'adjusted close');
  const at = draft.reserve(row);
  const { bars } = draft;
  bars.time[at] = time;
  bars.open[at] = open;
  bars.high[at] = Math.max(high, top);
  bars.low[at] = Math.min(low, bottom);
  bars.close[at] = close;
  bars.volume[at] = volume;
  if (columns.quoteVolume !== undefined) bars.quoteVolume[at] = quoteVolume;
  if (columns.adjustedClose !== undefined) bars.adjustedClose[at] = adjustedClose;
  if (columns.ask) addAsk(draft, at, cells, columns.ask, read);
}

export const hasNoPrices = (cells: Row, { open, high, low, close }: PriceColumns) =>
  isBlank(cells[close]) && [open, high, low].every((index) => index === undefined || isBlank(cells[index]));

/** A remark or a total, such as people leave below the data. */
export function isNote(cells: Row, { time, prices }: Layout): boolean {
  const cell = cells[time];
  const text = typeof cell === 'string' ? cell : '';
  if (typeof cell === 'number' || startsWithDigit(text) || /^\s*(?:[a-z]{3,9},? ){0,2}-?\d/i.test(text)) return false;
  return (
    /^\s*(grand )?(totals?|sum|average|mean)\b/i.test(text) || prices.every((columns) => hasNoPrices(cells, columns))
  );
}
