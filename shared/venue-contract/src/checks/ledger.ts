import type { Row } from '@marketglass/toolkit/table';
import { expect } from 'vitest';
import { listOf, type Read } from '../read.ts';
import type { ReadSpec } from '../spec.ts';

const isBefore = (time: unknown, edge: unknown) => Date.parse(String(time)) < Date.parse(String(edge));

/** Many routes send rows from outside the span that was asked for, which are rightly left out. */
export function expectingOnlyItsSpan(spec: ReadSpec): ReadSpec {
  const { start, end } = spec.args ?? {};
  const isInSpan = ({ time }: Row) => time === undefined || (!isBefore(time, start) && isBefore(time, end));
  return { ...spec, expected: (raw, request) => listOf(spec.expected(raw, request)).filter(isInSpan) };
}

/** Ids are unique and lasting, and two spans that meet at an entry's time hold every entry once between them. */
export async function checkLedgerSpans(read: Read): Promise<void> {
  const { rows } = await read.normal();
  expect(new Set(rows.map(({ id }) => id)).size, 'two entries have one id').toBe(rows.length);
  const edge = String(rows[Math.floor(rows.length / 2)]?.time);
  const before = await read.call(undefined, { ...read.spec.args, end: edge });
  const after = await read.call(undefined, { ...read.spec.args, start: edge });
  const problem = `a span must hold its start and not its end, here ${edge}`;
  expect(read.keysOf(before.rows), problem).toEqual(read.keysOf(rows.filter(({ time }) => isBefore(time, edge))));
  expect(read.keysOf(after.rows), problem).toEqual(read.keysOf(rows.filter(({ time }) => !isBefore(time, edge))));
}
