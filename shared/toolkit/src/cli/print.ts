import stringWidth from 'string-width';
import { printable } from '../log.ts';
import type { Cell, Table } from '../table.ts';
import { formatFigure } from './figures.ts';

/** A value as lines for people: a number is rounded, and text such as a traceback keeps its line breaks. */
export function formatValue(name: string, value: unknown): string[] {
  if (typeof value === 'number') return [formatFigure(name, value)];
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return text.trimEnd().replaceAll('\t', '    ').split(/\r?\n/).map(printable);
}

const fractionLength = (figure: string) => /\.\d+$/.exec(figure)?.[0].length ?? 0;

/** The lines of a column's heading and of each cell, padded to one width. Numbers line up on their decimal points. */
function formatColumn(name: string, values: Cell[]) {
  const cells = values.map((value) => formatValue(name, value ?? ''));
  const figures = cells.flatMap((lines, row) => (typeof values[row] === 'number' ? lines : []));
  const longestFraction = Math.max(0, ...figures.map(fractionLength));
  const onPoint = (figure: string) => figure + ' '.repeat(longestFraction - fractionLength(figure));
  const aligned = cells.map((lines, row) => (typeof values[row] === 'number' ? lines.map(onPoint) : lines));
  const all = [[printable(name)], ...aligned];
  const width = all.flat().reduce((widest, line) => Math.max(widest, stringWidth(line)), 0);
  const pad = (line: string) => {
    const gap = ' '.repeat(width - stringWidth(line));
    return figures.length > 0 ? gap + line : line + gap;
  };
  return { cells: all.map((lines) => lines.map(pad)), blank: pad('') };
}

export function formatTable({ columns, rows }: Table): string[] {
  if (rows.length === 0) return ['(none)'];
  const valuesOf = (column: number) => rows.map((row) => row[column] ?? null);
  const formatted = columns.map((name, column) => formatColumn(name, valuesOf(column)));
  return [columns, ...rows].flatMap((_, row) => {
    const height = Math.max(...formatted.map(({ cells }) => cells[row]?.length ?? 0));
    const lineAt = (line: number) => formatted.map(({ cells, blank }) => cells[row]?.[line] ?? blank).join('  ');
    return Array.from({ length: height }, (_, line) => lineAt(line).trimEnd());
  });
}
