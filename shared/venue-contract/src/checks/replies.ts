import type { Row } from '@marketglass/toolkit/table';
import { expect, onTestFinished, vi } from 'vitest';
import type { RawRows } from '../raw-rows.ts';
import { expectNotWhole, type Fault, type Read } from '../read.ts';

const BAD_ROW = { unexpected: true };

export const MALFORMED_BODIES: Record<string, (text: string) => string> = {
  'an empty object': () => '{}',
  null: () => 'null',
  'an empty body': () => '',
  'a page of HTML': () => '<html><body>Maintenance</body></html>',
  'a cut-off body': (text) => text.slice(0, Math.min(20, text.length - 1)),
};

const MALFORMED: Record<string, (text: string, rows: RawRows) => string> = {
  ...MALFORMED_BODIES,
  'a reply without its list': (text, rows) => rows.write(text, undefined),
  'text in place of the list': (text, rows) => rows.write(text, 'loading'),
  'a list of only a bad row': (text, rows) => rows.write(text, [BAD_ROW]),
};

function rewriting(read: Read, rewrite: (text: string, rows: RawRows) => string): Fault {
  return read.onRows(async (_request, realText) => new Response(rewrite(await realText(), read.spec.rows)));
}

export async function checkEmptyReply(read: Read): Promise<void> {
  const { expected } = await read.normal();
  const outcome = await read.call(rewriting(read, (text, rows) => rows.write(text, [])));
  if (read.spec.isNeverEmpty) return expectNotWhole(outcome, 'an empty reply');
  expect(outcome.isWhole, `an empty list is a whole answer, but: ${outcome.notices}`).toBe(true);
  expect(expected.flatMap((row) => read.rowsLike(row, outcome.rows))).toEqual([]);
}

export async function checkMalformedReplies(read: Read): Promise<void> {
  const names = Object.keys(MALFORMED);
  const outcomes = await read.callUnderEach(Object.values(MALFORMED).map((rewrite) => rewriting(read, rewrite)));
  for (const [index, outcome] of outcomes.entries()) expectNotWhole(outcome, `${names[index]}`);
}

/** A read may do without one of its other routes, but then it must not lose a row in silence. */
export async function checkOtherRoutes(read: Read): Promise<void> {
  const { isSummed } = read.spec;
  if (isSummed) {
    // Simulated prices move with the clock, and these rows must stay the same from call to call.
    vi.setSystemTime(Date.now());
    onTestFinished(() => void vi.useRealTimers());
  }
  const normal = await (isSummed ? read.call() : read.normal());
  const others = normal.requests.filter((request) => !read.asksForRows(request));
  const paths = new Set(others.map((request) => read.routeOf(request)));
  for (const path of paths) {
    const outcome = await read.call((request) => (read.routeOf(request) === path ? Response.json({}) : undefined));
    if (!outcome.isWhole) continue;
    expect(outcome.rows, `a malformed ${path} lost rows`).toHaveLength(normal.rows.length);
    if (isSummed) expect(outcome.rows, `a malformed ${path} changed rows`).toEqual(normal.rows);
  }
}

export async function checkOneBadRow(read: Read): Promise<void> {
  const normal = await read.normal();
  let goodRows: Row[] | undefined;
  let spoiledCount = 1;
  const outcome = await read.call(
    read.onRows(async (request, realText) => {
      const text = await realText();
      const rows = read.spec.rows.read(text);
      if (goodRows || rows.length < (read.spec.hasOneRowPerReply ? 1 : 2)) return new Response(text);
      const middle = Math.floor(rows.length / 2);
      spoiledCount = Math.max(1, read.expectedFrom([rows[middle]], request).length);
      goodRows = read.expectedFrom(rows.toSpliced(middle, 1), request);
      return new Response(read.spec.rows.write(text, rows.with(middle, BAD_ROW)));
    }),
  );
  expect(goodRows, 'the simulator must send two rows in one reply').toBeDefined();
  expectNotWhole(outcome, 'a list with a bad row');
  if (read.spec.isIndivisible) return;
  const problem = `one bad row hid good ones: ${outcome.notices}`;
  expect(outcome.rows.length, problem).toBeGreaterThanOrEqual(normal.rows.length - spoiledCount);
  const hidden = goodRows?.filter((row) => read.rowsLike(row, outcome.rows).length === 0);
  expect(hidden, problem).toEqual([]);
}
