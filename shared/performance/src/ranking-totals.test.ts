import { expect, test } from 'vitest';
import { RankingTotals, ReturnSums } from './ranking-totals.ts';

/** Puts all of 1,000 into ten units at 100. */
function holdTen(...closes) {
  const prices = Float64Array.from(closes);
  const totals = new RankingTotals(1000, new ReturnSums(prices));
  return { totals, reached: totals.addPosition(prices, 0, prices.length, 1000, 10, 100) };
}

test('a position that is valued from its entry price earns the returns of the market', () => {
  const { totals, reached } = holdTen(100, 120, 90, 99);
  expect([reached, totals.equity]).toEqual([4, 990]);
  expect(totals.sum).toBeCloseTo(0.2 - 0.25 + 0.1, 12);
  expect(totals.lossSquares).toBeCloseTo(0.25 ** 2, 12);
});

test('a price below zero within a stretch is ruin', () => {
  expect(holdTen(100, 90, -5, 95).reached).toBe(2);
});
