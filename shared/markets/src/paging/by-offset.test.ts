import { CodedError } from '@marketglass/core/errors';
import { expect, test, vi } from 'vitest';
import { listByOffset, listInMemory, memoizeBlocks, missingRowsWarning, scan } from './by-offset.ts';

const ids = (length) => Array.from({ length }, (_, index) => index + 1);

/** A list in blocks of 10. `answer` gives the rows and the count of one reply. */
function listOf(answer, rules = {}) {
  const offsets = [];
  const list = listByOffset({
    venue: 'Sample',
    path: '/fills',
    noun: 'fills',
    width: 10,
    idOf: (id) => id,
    async readPage(from, to) {
      offsets.push(from);
      const [rows, count] = answer(from, to);
      return { rows, count, asOf: 1000 - from };
    },
    ...rules,
  });
  return { list, offsets };
}

const serve = (length) => (from, to) => [ids(length).slice(from, to), length];

async function read(list, request = {}) {
  const result = await scan(list, { from: 0, wanted: Infinity, timing: { callMs: 60_000 }, report() {}, ...request });
  return { ...result, rows: result.found.map(({ row }) => row), warning: missingRowsWarning('Sample', list, result) };
}

test.each([
  ['counts the whole list', serve(25), [0, 10, 20]],
  ['counts only the page', (from, to) => [ids(25).slice(from, to), Math.min(to, 25) - from], [0, 10, 20]],
  ['gives no count', (from, to) => [ids(25).slice(from, to), null], [0, 10, 20]],
  ['includes the end', (from, to) => [ids(25).slice(from, to + 1), 25], [0, 10, 20]],
  ['takes only an offset and sends short pages', (from) => [ids(25).slice(from, from + 6), 25], [0, 6, 10, 16, 20]],
])('every row is read once from a venue that %s', async (_, answer, asked) => {
  const { list, offsets } = listOf(answer);
  expect(await read(list)).toMatchObject({ rows: ids(25), total: 25, next: null, warning: undefined, asOf: 980 });
  expect(offsets).toEqual(asked);
});

test('a list of exactly one page ends at the empty page after it', async () => {
  const { list, offsets } = listOf(serve(10));
  expect(await read(list)).toMatchObject({ rows: ids(10), total: 10, warning: undefined });
  expect(offsets).toEqual([0, 10]);
});

test('only the block that holds the wanted rows is read', async () => {
  const { list, offsets } = listOf(serve(500));
  expect(await read(list, { from: 37, wanted: 2 })).toMatchObject({ rows: [38, 39, 40], total: 500, next: 40 });
  expect(offsets).toEqual([30]);
});

test('a filter reads on to count its matches in a short list, but not in a long one', async () => {
  const request = { wanted: 1, matches: (id) => id % 10 === 0 };
  expect(await read(listOf(serve(30)).list, request)).toMatchObject({ rows: [10, 20, 30], next: null });
  expect(await read(listOf(serve(500)).list, request)).toMatchObject({ rows: [10], next: 10 });
});

test.each([
  ['its own count', (from, to) => [ids(14).slice(from, to), 17], {}],
  ['another source', (from, to) => [ids(14).slice(from, to), null], { expected: 17 }],
])('rows that the venue should have sent, by %s, are reported', async (_, answer, rules) => {
  expect(await read(listOf(answer, rules).list)).toMatchObject({
    rows: ids(14),
    warning: 'Sample did not send 3 of the 17 fills. Ask again later.',
  });
});

test('a row that shifts into the next page is kept once, and the row that it displaced is reported', async () => {
  const { list } = listOf((from) => [from === 0 ? ids(10) : [10, 11], 12]);
  expect(await read(list)).toMatchObject({ rows: ids(11), missing: 1 });
});

test('an empty list is doubted only where that is asked for and nothing confirms it', async () => {
  const warningWith = async (rules) => (await read(listOf(serve(0), rules).list)).warning;
  expect(await warningWith({ doubtsEmpty: true })).toMatch(/nothing confirms/);
  expect(await warningWith({ doubtsEmpty: true, expected: 0 })).toBeUndefined();
  expect(await warningWith({})).toBeUndefined();
});

test.each([
  ['by their ids', { isBefore: (id, start) => id <= start }],
  ['by the content of the page', { idOf: undefined }],
])('rows from a venue that ignores the offset are told %s', async (_, rules) => {
  const { rows, interruption } = await read(listOf(() => [ids(10), 30], rules).list);
  expect([rows, interruption.code]).toEqual([ids(10), 'bad_reply']);
});

test('a failure keeps the rows before it, and is thrown if there are none', async () => {
  const failure = new CodedError('venue_unavailable', 'Sample is down.');
  const { list } = listOf((from, to) => {
    if (from === 10) throw failure;
    return serve(30)(from, to);
  });
  expect(await read(list)).toMatchObject({ rows: ids(10), next: 10, interruption: failure });
  await expect(read(list, { from: 10 })).rejects.toBe(failure);
});

test('a scan reports its progress, and stops when its time is spent', async () => {
  const report = vi.fn();
  await read(listOf(serve(25)).list, { report });
  expect(report.mock.calls.flat()).toEqual(['Read 10 of 25 fills', 'Read 20 of 25 fills']);
  const { next, interruption } = await read(listOf(serve(25)).list, { timing: { callMs: -1 } });
  expect([next, interruption.message]).toEqual([10, 'Time ran out after 10 of 25 fills.']);
});

test('a cached or memoized block is not fetched again', async () => {
  const stored = { rows: ids(10), total: 15, isLast: false, asOf: 1 };
  const { list, offsets } = listOf(serve(15), { cached: async (start, load) => (start === 0 ? stored : load()) });
  const memoized = memoizeBlocks(list);
  await read(memoized);
  expect([(await read(memoized)).rows, offsets]).toEqual([ids(15), [10]]);
});

test('a list in memory is scanned like any other', async () => {
  expect(await read(listInMemory('fills', ids(5), 1), { from: 3 })).toMatchObject({ rows: [4, 5], total: 5, asOf: 1 });
});
