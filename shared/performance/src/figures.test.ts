import { expect, test } from 'vitest';
import { figuresOfCurve, figuresOfTotals } from './figures.ts';
import { ReturnTotals } from './return-totals.ts';

const near = (value) => expect.closeTo(value, 9);

// From 100, the returns are +10%, -20%, +25% and +5%. Their mean is 0.05, and they lie 0.05, -0.25, 0.2 and 0
// from it, so the sample variance is 0.105 / 3. The one loss gives a downside deviation of sqrt(0.04 / 4) = 0.1.
const CURVE = Float64Array.of(110, 88, 110, 115.5);
const AS_HALF_A_YEAR = {
  bars: 4,
  ending_balance: 115.5,
  net_profit: 15.5,
  total_return_pct: near(15.5),
  annualized_return_pct: near(33.4025),
  max_drawdown_pct: near(20),
  sharpe_ratio: near((0.05 / Math.sqrt(0.035)) * Math.sqrt(8)),
  sortino_ratio: near(0.5 * Math.sqrt(8)),
  calmar_ratio: near(1.670125),
};

test('a full curve gives the figures worked by hand', () => {
  expect(figuresOfCurve(CURVE, 100, 8)).toEqual(AS_HALF_A_YEAR);
});

test('running totals give the same figures, however the curve is cut', () => {
  const totals = new ReturnTotals(100);
  totals.addCurve(CURVE, 0, 1);
  // A short of 2 with 200 in cash is worth 88 at a price of 56, and 110 at 45.
  totals.addPosition(Float64Array.of(0, 56, 45), 1, 3, 200, -2);
  totals.addCurve(CURVE, 3);
  expect(figuresOfTotals(totals, 4, 8)).toEqual(AS_HALF_A_YEAR);
});

test('flat bars count without being added', () => {
  const totals = new ReturnTotals(100);
  totals.addCurve(Float64Array.of(90));
  expect(figuresOfTotals(totals, 3, 12)).toEqual(figuresOfCurve(Float64Array.of(90, 90, 90), 100, 12));
});

test('the starting balance is the first peak', () => {
  expect(figuresOfCurve(Float64Array.of(75, 80), 100, 2).max_drawdown_pct).toBe(25);
});

test('a ratio with nothing to divide by is null, also where rounding leaves a trace of variance', () => {
  const nulls = { sharpe_ratio: null, sortino_ratio: null, calmar_ratio: null };
  expect(figuresOfCurve(Float64Array.of(100, 100), 100, 2)).toMatchObject({ ...nulls, total_return_pct: 0 });
  expect(figuresOfCurve(Float64Array.of(110, 121, 133.1), 100, 3)).toMatchObject(nulls);
});

test('ruin is a return of -100%, and nothing after it counts', () => {
  // The returns are -50%, -100% and 0: a mean of -0.5, and a sample deviation of 0.5.
  expect(figuresOfCurve(Float64Array.of(50, -10, 200), 100, 4)).toMatchObject({
    ending_balance: 0,
    total_return_pct: -100,
    max_drawdown_pct: 100,
    sharpe_ratio: near(-2),
  });
});
