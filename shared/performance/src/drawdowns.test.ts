import { expect, test } from 'vitest';
import { drawdownEpisodes, drawdownsOf } from './drawdowns.ts';

test('a drawdown is measured from the highest equity so far, the starting balance included', () => {
  expect([...drawdownsOf([75, 200, 100, 150, 200], 100)]).toEqual([25, 0, 50, 25, 0]);
});

test.each([
  ['from a peak to its recovery', [100, 90, 95, 100, 99], 30],
  ['to the end, where there is no recovery', [100, 110, 90, 95, 99], 30],
  ['from the start, where the first bar loses', [90, 100, 101, 102, 103], 20],
  ['no time, on a curve that never falls', [100, 100, 101, 102, 103], 0],
])('the longest drawdown lasts %s', (_, equity, expected) => {
  const episodes = drawdownEpisodes({ time: [10, 20, 30, 40, 50], equity, start: 100, barMs: 10 });
  expect(Math.max(0, ...episodes.map(({ durationMs }) => durationMs))).toBe(expected);
});

test('an episode runs from the last point at its peak, through its first lowest point, to the first that is back', () => {
  const equity = [100, 100, 80, 80, 120, 90, 119];
  expect(drawdownEpisodes({ time: [1, 2, 3, 4, 5, 6, 7], equity, start: 100, barMs: 0 })).toMatchObject([
    { depthPct: expect.closeTo(20), peakTime: 2, troughTime: 3, recoveryTime: 5, durationMs: 3 },
    { depthPct: 25, peakTime: 5, peakEquity: 120, troughTime: 6, troughEquity: 90, recoveryTime: null, durationMs: 2 },
  ]);
});
