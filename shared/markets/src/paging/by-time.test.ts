import { CodedError } from '@marketglass/core/errors';
import { DAY } from '@marketglass/core/time';
import { expect, test } from 'vitest';
import { wholeListing } from '../listing.ts';
import { readByTime, resolveSpan, windowsBackFromEnd } from './by-time.ts';

const now = 10 * DAY + 5;
const span = { start: 0, end: Infinity, now };

/** A venue that includes both edges of a window, and sends at most three rows. */
function venueWith(times, changes = {}) {
  const rows = times.map((time, id) => ({ time, id }));
  return {
    venue: 'Sample',
    name: 'fills',
    windowMs: 4 * DAY,
    maxRequests: 200,
    async readWindow({ start, end }) {
      const page = rows.filter(({ time }) => time >= start && time <= end).slice(0, 3);
      return { ...wholeListing(page, now), isFull: page.length === 3 };
    },
    timeOf: ({ time }) => time,
    keyOf: ({ id }) => String(id),
    ...changes,
  };
}

test('full windows are halved until every row is read, each once', async () => {
  const times = [0, 10, 20, 30, 4 * DAY, now - 40, now - 30, now - 20, now];
  const { items, complete } = await readByTime(venueWith(times), span);
  expect(items.map(({ time }) => time).sort((a, b) => a - b)).toEqual(times);
  expect(complete).toBe(true);
});

test('says from when it is whole once its requests are spent', async () => {
  expect(await readByTime(venueWith([DAY, 9 * DAY], { maxRequests: 1 }), span)).toMatchObject({
    items: [{ time: 9 * DAY }],
    complete: false,
    warnings: [expect.stringMatching(/^The fills before 1970-01-09\S+ are missing/)],
  });
});

test('a failure is a gap after the first window, and an error before it', async () => {
  const route = venueWith([9 * DAY]);
  const readWindow = (window) =>
    window.start < 8 * DAY ? Promise.reject(new CodedError('timeout', 'Too slow.')) : route.readWindow(window);
  const warnings = [expect.stringContaining('Too slow.')];
  expect(await readByTime({ ...route, readWindow }, span)).toMatchObject({ complete: false, warnings });
  await expect(readByTime({ ...route, readWindow }, { ...span, end: DAY })).rejects.toThrow('Too slow.');
});

test('more rows at one instant than a page holds are a gap', async () => {
  const { complete, warnings } = await readByTime(venueWith([7, 7, 7, 7]), span);
  expect([complete, warnings[0]]).toEqual([false, expect.stringContaining('than Sample sends')]);
});

test('a venue that ignores the range gives a bad reply', async () => {
  const readWindow = () => venueWith([DAY]).readWindow(span);
  await expect(readByTime(venueWith([], { readWindow }), span)).rejects.toMatchObject({ code: 'bad_reply' });
});

test('windows counted back from the end cover the range exactly', () => {
  expect(windowsBackFromEnd({ start: 5, end: 30 }, 20)).toEqual([
    { start: 10, end: 30 },
    { start: 5, end: 10 },
  ]);
});

test('a span starts on a whole day by default, and cannot be empty or in the future', () => {
  expect(resolveSpan({}, now, 7)).toEqual({ start: 3 * DAY, end: Infinity, now });
  expect(() => resolveSpan({ start: now + 1 }, now, 7)).toThrow('in the future');
  expect(() => resolveSpan({ start: 5, end: 5 }, now, 7)).toThrow('before end');
});
