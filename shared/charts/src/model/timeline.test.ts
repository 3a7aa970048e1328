import { DAY } from '@marketglass/core/time';
import { expect, test } from 'vitest';
import { evenBars } from './calendar.ts';
import { timelineOf } from './timeline.ts';
import { fillPlace } from './trades.ts';

const MONDAY = Date.UTC(2024, 0, 1);
const days = (numbers) => numbers.map((day) => MONDAY + day * DAY);

test('a weekend takes no room, and a missing month keeps its width', () => {
  const weekdays = days([3, 4, 7, 8]);
  expect(weekdays.map(timelineOf(weekdays).positionOf)).toEqual([0, 1, 2, 3]);
  const holed = days([0, 1, 2, 32, 33]);
  const { positionOf, timeAt } = timelineOf(holed);
  expect(holed.map(positionOf)).toEqual([0, 1, 2, 32, 33]);
  expect([-1, 17, 40].map(timeAt)).toEqual(days([-1, 17, 40]));
});

test('months of different lengths stand evenly', () => {
  const months = [0, 1, 2, 3].map((month) => Date.UTC(2023, month));
  expect(months.map(timelineOf(months).positionOf)).toEqual([0, 1, 2, 3]);
});

test('a fill is marked on the candle that holds it, and not at all outside the candles', () => {
  const prices = { time: days([0, 1, 2]), close: [10, 11, 12] };
  expect(fillPlace(prices, MONDAY + 1.9 * DAY, 10.5)).toEqual([MONDAY + DAY, 10.5]);
  expect(fillPlace(prices, MONDAY + 2.5 * DAY)).toEqual([MONDAY + 2 * DAY, 12]);
  expect(days([-1, 9]).map((time) => fillPlace(prices, time, 1))).toEqual([undefined, undefined]);
});

test.each([
  ['month', ['2024-02', '2023-11'], ['2023-11', '2023-12', '2024-01', '2024-02']],
  ['day', ['2024-02-28', '2024-03-01'], ['2024-02-28', '2024-02-29', '2024-03-01']],
])('a %s with no bar keeps its place', (by, given, labels) => {
  const even = evenBars({ by, bars: given.map((label) => ({ label, value: 1 })) });
  expect(even).toEqual(labels.map((label) => ({ label, value: given.includes(label) ? 1 : null })));
});
