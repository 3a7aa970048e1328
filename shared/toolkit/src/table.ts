import { redact } from '@marketglass/core/secrets';
import { z } from 'zod';

export type Cell = string | number | boolean | null;
export type Row = Record<string, Cell | undefined>;

export interface Table {
  columns: string[];
  rows: Cell[][];
}

const MAX_CELL_LENGTH = 2000;

const isCell = (cell: unknown) =>
  cell === null || typeof cell === 'string' || typeof cell === 'boolean' || Number.isFinite(cell);
const isRow = (row: unknown): row is Cell[] => Array.isArray(row) && row.every(isCell);

/** Cells are checked here but advertised as "anything", which keeps `tools/list` small. */
export const tableSchema = z.object({
  columns: z.array(z.string()),
  rows: z.array(
    z.unknown().refine(isRow, 'A cell is text, a finite number, a boolean or null').meta({ type: 'array', items: {} }),
  ),
});

/** Cuts text of unbounded length, saying how much is gone. Redacts first, so that half a key cannot slip through. */
export function clip(text: string, length = MAX_CELL_LENGTH): string {
  if (text.length <= length) return text;
  const clean = redact(text);
  return clean.length <= length ? clean : `${clean.slice(0, length)}… [${clean.length - length} more characters]`;
}

/** Columns stand in the order of the rows' keys. One that is empty on every row is left out. */
export function toTable(rows: readonly Row[]): Table {
  const names = new Set<string>();
  for (const row of rows) for (const name in row) names.add(name);
  const columns = [...names].filter((name) => rows.some((row) => (row[name] ?? '') !== ''));
  const cellOf = (value: Cell | undefined) => (typeof value === 'string' ? clip(value) : (value ?? null));
  return { columns, rows: rows.map((row) => columns.map((name) => cellOf(row[name]))) };
}

/** An upper bound on the length of a table's JSON. Most tables fit by it, and then need not be serialized to be measured. */
function maxJsonLength({ columns, rows }: Table): number {
  let total = 30;
  for (const row of [columns, ...rows]) {
    total += 3;
    for (const cell of row) total += typeof cell === 'string' ? 6 * cell.length + 3 : 26;
  }
  return total;
}

/** A table of as many leading rows as fit in `maxCharacters`, and always of at least one. */
export function fitTable(rows: readonly Row[], maxCharacters: number): Table {
  let table = toTable(rows);
  if (maxJsonLength(table) <= maxCharacters) return table;
  for (let size = JSON.stringify(table).length; size > maxCharacters && table.rows.length > 1; ) {
    table = toTable(rows.slice(0, Math.max(1, Math.floor((table.rows.length * maxCharacters) / size))));
    size = JSON.stringify(table).length;
  }
  return table;
}
