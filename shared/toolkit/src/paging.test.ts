import { connect } from '@marketglass/testing/connect';
import { records } from '@marketglass/testing/results';
import { sampleServer, sampleTool } from '@marketglass/testing/sample-server';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { pageByPosition, pageInput } from './paging.ts';
import { tableSchema } from './table.ts';

function listing(items) {
  const tool = sampleTool({
    input: z.object({ symbol: z.string().optional(), ...pageInput }),
    output: z.object({ table: tableSchema, total: z.number(), next_cursor: z.string().optional() }),
    run: async (args) => pageByPosition(items, args, { toRow: (row) => row, positionOf: (row) => [row.time, row.id] }),
  });
  return connect(sampleServer(tool));
}

const rows = (count, more = {}) =>
  Array.from({ length: count }, (_, n) => ({ id: `${100 + n}`, time: n >> 1, ...more }));

test('a row that vanishes between pages makes the next page skip nothing', async () => {
  const items = rows(5);
  const { call } = await listing(items);
  const first = await call('echo', { limit: 3 });
  items.splice(1, 2);
  const second = await call('echo', { cursor: first.next_cursor });
  expect(records(second.table).map((row) => row.id)).toEqual(['103', '104']);
  expect(second).not.toHaveProperty('next_cursor');
});

test('wide rows make shorter pages, and every row comes once', async () => {
  const items = rows(100, { note: 'x'.repeat(1000) });
  const { call } = await listing(items);
  const pages = [await call('echo')];
  while (pages.at(-1).next_cursor) pages.push(await call('echo', { cursor: pages.at(-1).next_cursor }));
  expect(pages.length).toBeGreaterThan(2);
  expect(pages.flatMap((page) => records(page.table))).toEqual(items);
});

test('an empty column is left out, and a huge cell says that it was cut', async () => {
  const { call } = await listing(rows(1, { fee: null, tag: '', filled: 0, note: 'x'.repeat(50_000) }));
  const { table } = await call('echo');
  expect(table.columns).toEqual(['id', 'time', 'filled', 'note']);
  expect(table.rows[0][3]).toMatch(/^x{2000}… \[48000 more characters\]$/);
});

test('a cursor is refused with other arguments, or when altered', async () => {
  const { call, failure } = await listing(rows(3));
  const { next_cursor: cursor } = await call('echo', { symbol: 'A', limit: 1 });
  for (const args of [{ symbol: 'B', cursor }, { symbol: 'A', cursor: `${cursor}x` }, { cursor: '2' }]) {
    expect(await failure('echo', args)).toMatchObject({
      code: 'invalid_input',
      message: expect.stringMatching(/^cursor/),
    });
  }
});
