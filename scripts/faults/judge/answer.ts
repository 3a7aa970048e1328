import { isRecord } from '@marketglass/core/collections';
import type { Cell } from '@marketglass/toolkit/table';
import type { CallToolResult } from '@modelcontextprotocol/client';

/** A blank cell is left out, as a table leaves out a column that is blank in every row. */
export type Row = Record<string, Cell | undefined>;

/** A tool's result, taken apart. Names of nested parts are joined by dots. */
export interface Answer {
  tables: Map<string, Row[]>;
  fields: Map<string, Cell>;
  complete: boolean | undefined;
  warnings: string[];
  cursor: string | undefined;
}

/** The answer on a healthy venue, which the books have confirmed. */
export interface Truth extends Answer {
  /** Each table's rows on every page. */
  allRows: Map<string, Row[]>;
  /** A field that has no one true value. */
  ignored?: string;
}

function rowOf(columns: string[], cells: Cell[]): Row {
  const row: Row = {};
  for (const [index, name] of columns.entries()) if (cells[index] !== null) row[name] = cells[index];
  return row;
}

export function readAnswer({ structuredContent }: Pick<CallToolResult, 'structuredContent'>): Answer {
  const { complete, warnings = [], next_cursor: cursor, ...parts } = structuredContent as Record<string, unknown>;
  const answer = { tables: new Map(), fields: new Map(), complete, warnings, cursor } as Answer;
  function read(value: unknown, name: string): void {
    const { columns, rows } = isRecord(value) ? value : ({} as Record<string, unknown>);
    if (Array.isArray(columns) && Array.isArray(rows)) {
      answer.tables.set(
        name,
        rows.map((cells) => rowOf(columns, cells)),
      );
    } else if (Array.isArray(value) && value.every((item) => typeof item === 'string')) {
      if (value.length > 0) answer.fields.set(name, value.join('\n'));
    } else if (typeof value === 'object' && value !== null) {
      for (const [key, inner] of Object.entries(value)) read(inner, `${name}.${key}`);
    } else if (value !== null && value !== undefined) answer.fields.set(name, value as Cell);
  }
  for (const [name, part] of Object.entries(parts)) read(part, name);
  return answer;
}
