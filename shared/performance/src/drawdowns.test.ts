import { expect, test } from 'vitest';
import { drawdownsOf, longestDrawdownMs } from './drawdowns.ts';

test('a drawdown is measured from the highest equity so far, the starting balance included', () => {
  expect([...drawdownsOf([75, 200, 100, 150, 200], 100)]).toEqual([25, 0, 50, 25, 0]);
});

test.each([
  ['from a peak to its recovery', [100, 90, 95, 100, 99], 30],
  ['to the end, where there is no recovery', [100, 110, 90, 95, 99], 30],
  ['from the start, where the first bar loses', [90, 100, 101, 102, 103], 20],
  ['no time, on a curve that never falls', [100, 100, 101, 102, 103], 0],
])('the longest drawdown lasts %s', (_, equity, expected) => {
  expect(longestDrawdownMs(Float64Array.of(10, 20, 30, 40, 50), drawdownsOf(equity, 100), 0)).toBe(expected);
});
