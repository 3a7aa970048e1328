import { expect, test } from 'vitest';
import { chanceBestIsBelow, expectedBest } from './deflated-sharpe.ts';

test("the best score by luck matches the example in Bailey and López de Prado's paper", () => {
  expect(expectedBest(100, 0.5 / 250)).toBeCloseTo(0.1132, 4);
});

test('the chance that no try reaches a score matches the cases with a closed form', () => {
  expect(chanceBestIsBelow(1.959964, 1, 0.8)).toBeCloseTo(0.975, 6);
  expect(chanceBestIsBelow(1.959964, 20, 0)).toBeCloseTo(0.975 ** 20, 6);
  // With a correlation of one half, n scores are all negative once in n + 1.
  expect(chanceBestIsBelow(0, 999, 0.5)).toBeCloseTo(1 / 1000, 8);
});
