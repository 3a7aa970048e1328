import { DAY, isoTime } from '@marketglass/core/time';
import { expect, test, vi } from 'vitest';
import { followCursors, readByCursor } from './by-cursor.ts';

const NOW = 100 * DAY;

/** A row is a number, which is both its id and its day. */
const list = { venue: 'Sample', name: 'Orders', pageSize: 2, maxPages: 3, keyOf: String, timeOf: (day) => day * DAY };

const page = (items, next = undefined, rest = {}) => ({
  items,
  next,
  hasMore: next !== undefined,
  asOf: NOW,
  complete: true,
  warnings: [],
  ...rest,
});

const serve = (...pages) => vi.fn(async (_cursor) => pages.shift());

test('follows each cursor to the last page, and dates the list by its oldest reply', async () => {
  const read = serve(page([9, 8], 'a'), page([8, 7], 'b', { asOf: NOW - 5 }), page([]));
  expect(await readByCursor([read], list)).toEqual({ items: [9, 8, 7], asOf: NOW - 5, complete: true, warnings: [] });
  expect(read.mock.calls).toEqual([[undefined], ['a'], ['b']]);
});

test('keeps the later copy of a row that two pages hold', async () => {
  const read = serve(page([{ id: 'x', filled: 1 }], 'a'), page([{ id: 'x', filled: 2 }]));
  const { listing, stoppedBy } = await followCursors([read], { keyOf: (row) => row.id, maxPages: 3 });
  expect(listing.items).toEqual([{ id: 'x', filled: 2 }]);
  expect(stoppedBy).toBeUndefined();
});

test.each([
  ['a page that promises more', page([9, 8], 'a')],
  ['a last page', page([9, 8])],
  ['an empty page that promises more', page([], 'b')],
])('says from when the list is whole if %s brings nothing new', async (_name, second) => {
  expect(await readByCursor([serve(page([9, 8], 'a'), second)], list)).toMatchObject({
    items: [9, 8],
    complete: false,
    warnings: [`Orders from before ${isoTime(8 * DAY)} may be missing: Sample repeated a page. Try again.`],
  });
});

test("is not whole when one query gets another's rows", async () => {
  const listing = await readByCursor([serve(page([9, 8])), serve(page([9, 8]))], list);
  expect(listing).toMatchObject({ items: [9, 8], complete: false });
});

test('starts each query afresh, under one cap for them all', async () => {
  const second = serve(page([6, 5], 'b'), page([4, 3], 'c'), page([2]));
  const listing = await readByCursor([serve(page([9, 8], 'a'), page([7])), second], list);
  expect(second.mock.calls).toEqual([[undefined], ['b']]);
  expect(listing).toMatchObject({ items: [9, 8, 7, 6, 5, 4, 3], complete: false });
  expect(listing.warnings).toEqual([
    `Orders from before ${isoTime(3 * DAY)} may be missing: one call reads at most 6. Narrow it to get the rest.`,
  ]);
});

test.each([
  [{ isOldestFirst: true }, `Orders from ${isoTime(2 * DAY)} on may be missing`],
  [{ timeOf: undefined }, 'Orders may be missing'],
])('names what is missing from rows in another order: %o', async (order, warning) => {
  const listing = await readByCursor([serve(page([1, 2], 'a'))], { ...list, ...order, maxPages: 1 });
  expect(listing.warnings).toEqual([`${warning}: one call reads at most 2. Narrow it to get the rest.`]);
});

test('reads on past a page of bad rows, and keeps its warning', async () => {
  const bad = page([], 'b', { complete: false, warnings: ['2 rows could not be read.'] });
  expect(await readByCursor([serve(page([9, 8], 'a'), bad, page([5]))], list)).toMatchObject({
    items: [9, 8, 5],
    complete: false,
    warnings: ['2 rows could not be read.'],
  });
});

test('lets numbered pages count from 1, and tells the caller why it stopped', async () => {
  const read = serve(page([9, 8], 1), page([9, 8], 2, { mayRepeat: true }), page([7, 6], 3), page([7, 6], 4));
  const { listing, stoppedBy } = await followCursors([read], { keyOf: String, maxPages: 10 });
  expect(listing.items).toEqual([9, 8, 7, 6]);
  expect(stoppedBy).toBe('repeated_page');
});

test('fails when a page fails, so that the first pages never pass for the whole', async () => {
  const read = serve(
    page([9, 8], 'a'),
    Promise.resolve().then(() => Promise.reject(new Error('Refused'))),
  );
  await expect(readByCursor([read], list)).rejects.toThrow('Refused');
});
