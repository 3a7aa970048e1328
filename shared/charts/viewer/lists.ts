import { DAY, HOUR, MINUTE } from '@marketglass/core/time';
import type { Cell, Figure, Table, Trade } from '../src/figure.ts';
import { withUnit } from '../src/model/run.ts';
import { columnFormat, extentOf, formatAmount, formatCount, formatFixed, withSign } from '../src/numbers.ts';
import { type Part, section } from './dom.ts';
import { type Column, sortableTable } from './table.ts';
import { timeFormat } from './times.ts';

const ISO_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;
const PROSE_LENGTH = 40;
const MIXED_FROM_RATIO = 100;
/** Results name their columns alike, so a name tells how to write its numbers. */
const CHANGE_NAME = /(^|_)(pnl|return|difference)(_|$)|net_profit/;
const AMOUNT_NAME = /(^|_)(days|fees?|paid|deposits|withdrawals|equity|balance)$|(^|net_)value$/;
const RATIO_NAME = /_(pct|ratio|factor)$|^(strategy|benchmark)$/;
const LABEL_NAME = /(^|_)(year|id)$/;

const numbersOf = (cells: Cell[]) => cells.filter((cell) => typeof cell === 'number');
const twoPlaces = (value: number) => formatFixed(value, 2);

function column(name: string, cells: Cell[], kind: Column['kind'], write?: (value: number) => string): Column {
  const textOf = (row: number) => {
    const cell = cells[row] ?? null;
    if (typeof cell !== 'number' || !write) return String(cell ?? (write ? '–' : ''));
    return kind === 'change' ? withSign(write(cell)) : write(cell);
  };
  return { name, kind, valueOf: (row) => cells[row] ?? null, textOf };
}

/** Prices or quantities of different markets have no decimals in common, so each then has its own. */
function numberColumn(name: string, cells: Cell[]): Column {
  const numbers = numbersOf(cells);
  const [smallest = 1, largest = 1] = extentOf(numbers.map((value) => Math.abs(value) || null)) ?? [];
  const isMixed = largest / smallest > MIXED_FROM_RATIO;
  return column(name, cells, 'number', isMixed ? (value) => columnFormat([value])(value) : columnFormat(numbers));
}

const timeColumn = (name: string, cells: Cell[], zoneMs?: number) =>
  column(name, cells, 'number', timeFormat(numbersOf(cells), zoneMs));

const textColumn = (name: string, cells: Cell[]) =>
  column(name, cells, cells.some((cell) => String(cell).length > PROSE_LENGTH) ? 'prose' : 'word');

function formatDuration(ms: number): string {
  const [days, hours, minutes] = [ms / DAY, (ms % DAY) / HOUR, (ms % HOUR) / MINUTE].map(Math.floor);
  if (ms >= DAY) return hours ? `${days}d ${hours}h` : `${days}d`;
  if (ms >= HOUR) return minutes ? `${hours}h ${minutes}m` : `${hours}h`;
  return `${minutes}m`;
}

const headingOf = (name: string) =>
  /^[a-z_]+$/.test(name)
    ? name
        .replace(/_pct$/, ' %')
        .replaceAll('_', ' ')
        .replace('pnl', 'P&L')
        .replace(/^./, (first) => first.toUpperCase())
    : name;

function resultColumn(name: string, cells: Cell[], zoneMs?: number): Column {
  const heading = headingOf(name);
  // A table of ratios names one in each row, and has a column for the strategy and one for its benchmark.
  if (name === 'figure')
    return textColumn(
      heading,
      cells.map((cell) => headingOf(String(cell))),
    );
  const given = cells.filter((cell) => cell !== null);
  if (given.length > 0 && given.every((cell) => typeof cell === 'string' && ISO_TIME.test(cell))) {
    return timeColumn(
      heading,
      cells.map((cell) => (cell === null ? null : Date.parse(String(cell)))),
      zoneMs,
    );
  }
  if (LABEL_NAME.test(name) || numbersOf(cells).length === 0) return textColumn(heading, cells);
  const write = RATIO_NAME.test(name) ? twoPlaces : formatAmount;
  if (CHANGE_NAME.test(name)) return column(heading, cells, 'change', write);
  return AMOUNT_NAME.test(name) || RATIO_NAME.test(name)
    ? column(heading, cells, 'number', write)
    : numberColumn(heading, cells);
}

export function tablePart({ title, columns, rows }: Table, { zoneMs }: Figure): Part {
  const all = columns.map((name, at) =>
    resultColumn(
      name,
      rows.map((row) => row[at] ?? null),
      zoneMs,
    ),
  );
  return {
    element: section(title, rows.length > 1 && formatCount(rows.length), sortableTable(title, all, rows.length)),
  };
}

/** A column that no trade has a value for is left out. */
export function tradeList(figure: Figure, trades: readonly Trade[], show?: (trade: Trade) => void): Part {
  const cells = (read: (trade: Trade, row: number) => Cell | undefined) =>
    trades.map((trade, row) => read(trade, row) ?? null);
  const symbols = cells(({ symbol }) => symbol);
  const writeTime = timeFormat(
    trades.flatMap(({ entryTime, exitTime }) => [entryTime, exitTime ?? entryTime]),
    figure.zoneMs,
  );
  const exits = column(
    'Exit',
    cells(({ exitTime }) => exitTime),
    'number',
    writeTime,
  );
  const columns = [
    numberColumn(
      '#',
      cells((_, row) => row + 1),
    ),
    ...(new Set(symbols).size > 1 || !figure.prices?.length ? [textColumn('Symbol', symbols)] : []),
    textColumn(
      'Side',
      cells(({ side }) => (side === 'long' ? 'Long' : 'Short')),
    ),
    column(
      withUnit('Profit', figure.currency),
      cells(({ pnl }) => pnl),
      'change',
      formatAmount,
    ),
    column(
      'Return %',
      cells(({ returnPct }) => returnPct),
      'change',
      twoPlaces,
    ),
    column(
      'Entry',
      cells(({ entryTime }) => entryTime),
      'number',
      writeTime,
    ),
    numberColumn(
      'Entry price',
      cells(({ entryPrice }) => entryPrice),
    ),
    { ...exits, textOf: (row: number) => (exits.valueOf(row) === null ? 'Open' : exits.textOf(row)) },
    numberColumn(
      'Exit price',
      cells(({ exitPrice }) => exitPrice),
    ),
    numberColumn(
      'Quantity',
      cells(({ quantity }) => quantity),
    ),
    column(
      'Held',
      cells(({ entryTime, exitTime }) => exitTime && exitTime - entryTime),
      'number',
      formatDuration,
    ),
    textColumn(
      'Note',
      cells(({ note }) => note || null),
    ),
  ].filter((own) => trades.some((_, row) => own.valueOf(row) !== null));
  const choose = show && ((row: number) => trades[row] && show(trades[row]));
  const remark = formatCount(trades.length) + (show ? ' · choose one to zoom to it' : '');
  return { element: section('Trades', remark, sortableTable('Trades', columns, trades.length, choose)) };
}
