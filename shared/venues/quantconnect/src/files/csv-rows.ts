// What the orders CSV and the trades CSV are read with.
import { type CsvTable, columnKey } from '@marketglass/core/csv';
import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { COMPLETE, type Completeness, notice } from '../completeness.ts';
import { interner } from '../lean/interning.ts';

type Row = CsvTable['rows'][number];
export type Cells = Row['cells'];

const keys = interner<string>();

/** The cells of some columns, without a copy of them. */
export const columnsOf = ({ rows }: CsvTable, names: string[]) => ({
  some: (test: (cell: string) => boolean) => names.some((name) => rows.some(({ cells }) => test(cells[name] ?? ''))),
});

export function filledCell(cells: Cells, name: string): string {
  const cell = cells[keys(name, () => columnKey(name))];
  if (!cell) throw invalidInput(`${name} is empty. The file may be cut off; download it again.`);
  // Spreadsheets and web pages bring non-breaking spaces.
  return cell.normalize('NFKC');
}

/** Whether a row is a total or a note, such as people leave below the data. */
export function isRemark({ cells }: Row, symbolColumn: string): boolean {
  if (cells[symbolColumn]) return false;
  const [first = '', ...others] = Object.values(cells).filter(Boolean);
  return /^(grand )?total/i.test(first) || (others.length === 0 && /^\D{3}/.test(first));
}

export function repeatsNote({ rows }: CsvTable, noun: string): Completeness {
  const distinct = new Set<string>();
  for (const { cells } of rows) distinct.add(Object.values(cells).join());
  const repeats = rows.length - distinct.size;
  if (repeats === 0) return COMPLETE;
  return notice(
    `Rows that repeat another exactly (${repeats}) count as ${noun} of their own. If they were pasted twice, remove them.`,
  );
}

export function unreadColumnsNote({ columns }: CsvTable, known: string[]): Completeness {
  const unread = columns.filter((name) => name !== '' && !known.includes(name));
  return unread.length > 0 ? notice(`These columns are not read: ${quote(unread.join(', '), 200)}.`) : COMPLETE;
}
