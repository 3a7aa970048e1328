import { isRecord } from '@marketglass/core/collections';
import { printable } from '../log.ts';
import type { Table } from '../table.ts';
import { formatTable, formatValue } from './print.ts';

type Entry = [key: string, value: unknown];

/** What a result is about, and whether the work ended well. */
const SUBJECT = ['demo', 'name', 'strategy_name', 'symbol', 'timeframe', 'status', 'error'];

/** The figures that answer a usual question, most telling first. */
const HEADLINE = [
  'verdict',
  'net_worth',
  'equity_change',
  'net_pnl',
  'total_return_pct',
  'return_pct',
  'return_after_costs_pct',
  'benchmark_return_pct',
  'max_drawdown_pct',
  'sharpe_ratio',
  'total_trades',
  'win_rate_pct',
  'account_currency',
  'currency',
];

const CAUTIONS = ['alerts', 'warnings'];
const SMALL_PRINT = ['assumptions', 'fill_rule', 'pricing', 'total', 'complete', 'as_of', 'next_cursor'];

/** The rows shown at each end of a curve that stands below a headline. */
const CURVE_END_ROWS = 3;

function isTable(value: unknown): value is Table {
  return isRecord(value) && Array.isArray(value.columns) && Array.isArray(value.rows);
}

function isLongCurve({ columns, rows }: Table): boolean {
  const holdsOnlyFigures = rows.every((row) => row.slice(1).every((cell) => typeof cell !== 'string'));
  return columns[0] === 'time' && holdsOnlyFigures && rows.length > 4 * CURVE_END_ROWS;
}

function formatCurveEnds({ columns, rows }: Table): string[] {
  const ends = formatTable({ columns, rows: [...rows.slice(0, CURVE_END_ROWS), ...rows.slice(-CURVE_END_ROWS)] });
  const note = `… ${rows.length - 2 * CURVE_END_ROWS} more rows, which --json shows`;
  return ends.toSpliced(1 + CURVE_END_ROWS, 0, note);
}

const indented = (lines: string[]) => lines.map((line) => `  ${line}`.trimEnd());

function formatItem(key: string, item: unknown): string[] {
  const lines = isRecord(item) ? Object.entries(item).flatMap((entry) => formatEntry(entry)) : formatValue(key, item);
  return [`- ${lines[0] ?? ''}`, ...indented(lines.slice(1))];
}

function formatEntry([key, value]: Entry, shortensCurves = false): string[] {
  const block = (lines: string[]) => (lines.length === 0 ? [] : [`${printable(key)}:`, ...indented(lines)]);
  if (value === undefined) return [];
  if (isTable(value)) {
    if (value.rows.length === 0) return [`${printable(key)}: (none)`];
    return block(shortensCurves && isLongCurve(value) ? formatCurveEnds(value) : formatTable(value));
  }
  if (isRecord(value)) return block(Object.entries(value).flatMap((entry) => formatEntry(entry, shortensCurves)));
  if (Array.isArray(value)) return block(value.flatMap((item) => formatItem(key, item)));
  const lines = formatValue(key, value);
  return lines.length > 1 ? block(lines) : [`${printable(key)}: ${lines[0]}`];
}

/** A structured result as lines for people: the headline and its warnings, other figures, tables, then the small print. */
export function formatResult(result: Record<string, unknown>): string[] {
  const entriesOf = (keys: string[]) =>
    keys.flatMap((key): Entry[] => (result[key] == null ? [] : [[key, result[key]]]));
  const hasHeadline = HEADLINE.some((key) => typeof result[key] === 'number');
  const top = entriesOf([...SUBJECT, ...HEADLINE, ...(result.complete === false ? ['complete'] : []), ...CAUTIONS]);
  const isAtTop = (key: string) => top.some(([topKey]) => topKey === key);
  const bottom = entriesOf(SMALL_PRINT.filter((key) => !isAtTop(key)));
  const middle = Object.entries(result)
    .filter(([key]) => !isAtTop(key) && !bottom.some(([bottomKey]) => bottomKey === key))
    .map((entry) => formatEntry(entry, hasHeadline));
  const paragraphs = [
    top.flatMap((entry) => formatEntry(entry)),
    middle.filter((lines) => lines.length === 1).flat(),
    ...middle.filter((lines) => lines.length > 1),
    bottom.flatMap((entry) => formatEntry(entry)),
  ];
  return paragraphs.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}
