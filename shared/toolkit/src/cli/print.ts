import { isRecord } from '@marketglass/core/collections';
import { printable } from '../log.ts';
import type { Table } from '../table.ts';

export function print(text: string): void {
  // A reader such as `head` may close the pipe early.
  if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', () => {});
  // Inside the quoted strings of JSON, TOML and YAML, these escapes mean the characters themselves.
  process.stdout.write(`${text.split('\n').map(printable).join('\n')}\n`);
}

function isTable(value: unknown): value is Table {
  return isRecord(value) && Array.isArray(value.columns) && Array.isArray(value.rows);
}

export function formatTable({ columns, rows }: Table): string[] {
  if (rows.length === 0) return ['(none)'];
  const lines = [columns, ...rows].map((row) => row.map((cell) => printable(String(cell ?? ''))));
  const widths = columns.map((_, column) => Math.max(...lines.map((line) => line[column]?.length ?? 0)));
  const isNumeric = columns.map((_, column) => rows.some((row) => typeof row[column] === 'number'));
  const pad = (cell: string, column: number) => cell[isNumeric[column] ? 'padStart' : 'padEnd'](widths[column] ?? 0);
  return lines.map((line) => line.map(pad).join('  ').trimEnd());
}

function formatNested(value: unknown): string[] | undefined {
  if (isTable(value)) return formatTable(value);
  if (isRecord(value)) return formatResult(value);
  if (!Array.isArray(value)) return undefined;
  return value.map((item) => `- ${printable(typeof item === 'string' ? item : JSON.stringify(item))}`);
}

/** A structured result as lines for people. */
export function formatResult(result: Record<string, unknown>): string[] {
  return Object.entries(result).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const nested = formatNested(value);
    if (!nested) return [printable(`${key}: ${value}`)];
    return nested.length === 0 ? [] : [`${printable(key)}:`, ...nested.map((line) => `  ${line}`)];
  });
}
