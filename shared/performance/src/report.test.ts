import { expect, test } from 'vitest';
import { reportOfBars, reportOfSamples } from './report.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const NEW_YORK = { region: 'America/New_York' };

const seriesOf = (points) => ({
  time: Float64Array.from(Object.keys(points), Date.parse),
  value: Float64Array.from(Object.values(points)),
});
const rowsOf = (periods) => periods.map(({ name, returnPct, isPart }) => [name, returnPct, isPart]);
const everyDay = (from, values) => ({
  time: Float64Array.from(values, (_, day) => Date.parse(from) + day * DAY),
  value: Float64Array.from(values),
});

function compound(start, returns) {
  const values = [start];
  for (const change of returns) values.push(values.at(-1) * (1 + change));
  return values;
}

const WINTER = seriesOf({
  '2024-12-15T05:00Z': 100,
  '2024-12-31T22:00Z': 200,
  '2025-01-01T05:00Z': 150,
  '2025-01-31T12:00Z': 300,
  '2025-02-01T05:00Z': 600,
});

test('a month runs from the last point before it, and one that the curve enters or leaves midway is marked', () => {
  const { months, years } = reportOfSamples(WINTER);
  expect(rowsOf(months)).toEqual([
    ['2024-12', 100, true],
    ['2025-01', 50, false],
    ['2025-02', 100, true],
  ]);
  expect(rowsOf(years)).toEqual([
    ['2024', 100, true],
    ['2025', 200, true],
  ]);
});

test("in a named zone, a point at midnight closes the day before, so the run's last month is no stub", () => {
  expect(rowsOf(reportOfSamples(WINTER, { zone: NEW_YORK }).months)).toEqual([
    ['2024-12', 50, true],
    ['2025-01', 300, false],
  ]);
});

test('a month that starts with nothing has no return', () => {
  const { months } = reportOfSamples(seriesOf({ '2025-01-01': 100, '2025-01-09': 0, '2025-02-09': 0 }));
  expect(months.map(({ returnPct }) => returnPct)).toEqual([-100, null]);
});

test.each([
  ['all of its bars', 0, 744, 8760, false],
  ['no first bar', 1, 744, 8760, true],
  ['no last bar', 0, 743, 8760, true],
  ['no bars in the first night, on a market that closes', 9, 736, 1700, false],
])('tells whether a month with %s is partial', (_, from, to, periodsPerYear, isPart) => {
  const time = Float64Array.from({ length: to - from }, (_, bar) => Date.parse('2025-01-01') + (from + bar) * HOUR);
  const flat = time.map(() => 100);
  const curve = { time, equity: flat, benchmark: flat, start: 100, barMs: HOUR, periodsPerYear };
  expect(rowsOf(reportOfBars(curve).months)).toEqual([['2025-01', 0, isPart]]);
});

test('a monthly bar covers its month, whatever its length', () => {
  const { time, value } = seriesOf({ '2025-01-01': 110 });
  const curve = { time, equity: value, benchmark: value, start: 110, barMs: 30 * DAY, periodsPerYear: 365 / 30 };
  expect(rowsOf(reportOfBars(curve).months)).toEqual([['2025-01', 0, false]]);
});

test('a bar counts in the month in which it opens, in the zone that is given', () => {
  const { time, value } = seriesOf({ '2024-12-31T20:00Z': 125, '2024-12-31T21:00Z': 250 });
  const curve = { time, equity: value, benchmark: value, start: 100, barMs: HOUR, periodsPerYear: 8760 };
  expect(reportOfBars(curve, { offset: 3 * HOUR }).months).toMatchObject([
    { name: '2024-12', returnPct: 25, benchmarkReturnPct: 0 },
    { name: '2025-01', returnPct: 100, benchmarkReturnPct: 100 },
  ]);
});

const MOVES = [0.02, -0.01, 0.02, -0.01, 0.02, -0.01, 0.02, -0.01];

test('ratios of daily returns, worked by hand, beside a benchmark that moves half as much', () => {
  const equity = everyDay('2025-01-01', compound(100, MOVES));
  const halves = MOVES.map((move) => move / 2);
  const report = reportOfSamples(equity, { benchmark: everyDay('2025-01-01', compound(50, halves)) });
  // The mean is 0.005, and each return lies 0.015 from it.
  const deviation = 0.015 * Math.sqrt(8 / 7);
  const sharpe = (0.005 / deviation) * Math.sqrt(365);
  expect(report.periodsPerYear).toBe(365);
  expect(report.ratios).toMatchObject({
    sharpe_ratio: expect.closeTo(sharpe, 8),
    sortino_ratio: expect.closeTo((0.005 / Math.sqrt(0.0001 / 2)) * Math.sqrt(365), 8),
    volatility_pct: expect.closeTo(100 * deviation * Math.sqrt(365), 8),
    annualized_return_pct: expect.closeTo(100 * ((1.02 * 0.99) ** 182.5 - 1), 6),
    max_drawdown_pct: expect.closeTo(1, 8),
  });
  expect(report.benchmarkRatios.max_drawdown_pct).toBeCloseTo(0.5, 8);
  expect(report.relative).toEqual({
    beta: expect.closeTo(2, 8),
    correlation: expect.closeTo(1, 8),
    alpha_pct: expect.closeTo(0, 8),
    information_ratio: expect.closeTo(sharpe, 8),
  });
});

test("a benchmark priced at midnight is paired with the evening's equity, and not with the next day's", () => {
  const values = compound(100, MOVES);
  const equity = everyDay('2025-01-01T21:00Z', values);
  const { relative } = reportOfSamples(equity, { benchmark: everyDay('2025-01-02T05:00Z', values) });
  expect(relative).toMatchObject({ beta: expect.closeTo(1, 8), information_ratio: null });
});

test('the deepest drawdown is found within a day, though the ratios are daily', () => {
  const equity = seriesOf({ '2025-01-01': 100, '2025-01-02T10:00Z': 60, '2025-01-02T20:00Z': 100, '2025-01-20': 110 });
  expect(reportOfSamples(equity).ratios.max_drawdown_pct).toBeCloseTo(40, 8);
});

test.each([
  ['is all zeros', everyDay('2025-01-01', Array(30).fill(0))],
  ['starts late', everyDay('2025-01-15', Array(16).fill(5))],
  ['repeats its last price for weeks', everyDay('2025-01-01', [4, 6, ...Array(28).fill(5)])],
  ['ends early', everyDay('2025-01-01', Array(10).fill(5))],
])('a benchmark that %s is not compared', (_, benchmark) => {
  const report = reportOfSamples(everyDay('2025-01-01', Array(30).fill(100)), { benchmark });
  expect([report.benchmarkRatios, report.relative]).toEqual([undefined, undefined]);
});

test.each([[[100]], [[100, 90, 99]]])('the short curve %j has a return and no yearly figure', (values) => {
  const { ratios, periodsPerYear } = reportOfSamples(everyDay('2025-01-01', values));
  expect(periodsPerYear).toBeNull();
  expect(ratios).toMatchObject({
    total_return_pct: expect.closeTo(values.at(-1) - 100, 8),
    annualized_return_pct: null,
    volatility_pct: null,
    sharpe_ratio: null,
    calmar_ratio: null,
  });
});

test('an account that goes below zero and comes back keeps its true return, and has no yearly figure', () => {
  const { ratios } = reportOfSamples(everyDay('2025-01-01', [100, 100, 100, -20, 10, 20, 30, 40, 50]));
  expect(ratios).toMatchObject({
    total_return_pct: -50,
    max_drawdown_pct: 120,
    sharpe_ratio: null,
    calmar_ratio: null,
  });
});
