import { expect, test } from 'vitest';
import { monthlyReturns } from './monthly-returns.ts';

const TIME = Float64Array.from(['2024-12-15', '2024-12-31T22:00Z', '2025-01-01', '2025-03-10'], Date.parse);
const EQUITY = Float64Array.of(125, 200, 150, 300);

test('a month runs from the last equity before it, and a month with no bars is left out', () => {
  expect(monthlyReturns(TIME, EQUITY, 100)).toEqual([
    { month: '2024-12', pnl: 100, return_pct: 100 },
    { month: '2025-01', pnl: -50, return_pct: -25 },
    { month: '2025-03', pnl: 150, return_pct: 100 },
  ]);
});

test('three hours east of UTC, the last evening of December belongs to January', () => {
  expect(monthlyReturns(TIME, EQUITY, 100, 3 * 3_600_000).map(({ pnl }) => pnl)).toEqual([25, 25, 150]);
});

test('a month that starts with nothing has no return', () => {
  const months = monthlyReturns(TIME, Float64Array.of(50, 0, 0, 0), 100);
  expect(months.map(({ return_pct }) => return_pct)).toEqual([-100, null, null]);
});
