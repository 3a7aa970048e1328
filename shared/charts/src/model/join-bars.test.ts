import { expect, test } from 'vitest';
import { joinBars } from './candles.ts';

test('joined bars keep their true range, pass over missing values, and end with a shorter group', () => {
  const prices = {
    time: [1, 2, 3, 4, 5],
    open: [10, 11, 12, 13, 14],
    high: [15, Number.NaN, 17, 19, 16],
    low: [9, 8, Number.NaN, 12, 11],
    close: [11, 12, 13, 14, 15],
    volume: [1, Number.NaN, 2, 3, 4],
    plots: [{ values: [5, 6, 7, 8, 9] }],
  };
  const { plots, ...columns } = joinBars(prices, 3);
  expect(Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, [...values]]))).toEqual({
    time: [1, 4],
    open: [10, 13],
    high: [17, 19],
    low: [8, 11],
    close: [13, 15],
    volume: [3, 7],
  });
  expect([...plots[0].values]).toEqual([7, 9]);
});
