import { expect, it } from 'vitest';
import { inferTimeframe } from './spacing.ts';

const seconds = (...counts) => counts.map((count) => count * 1000);
const hours = (...counts) => seconds(...counts.map((count) => count * 3600));
const months = (...counts) => counts.map((count) => Date.UTC(2023, count));

it.each([
  ['days around a weekend', hours(0, 24, 96), '1d'],
  ['a Friday and a Monday', hours(24, 96), '1d'],
  ['a Friday and a Monday in India', hours(18.5, 90.5), '1d'],
  ['three days at a time', hours(24, 96, 168), '3d'],
  ['days across daylight saving', hours(0, 71, 95, 120), '1d'],
  ['two bars a session', hours(4, 24, 28, 48, 52, 72), '4h'],
  ['weeks', hours(0, 168, 335), '1w'],
  ['months', months(0, 1, 2, 3), '1M'],
  ['quarters', months(0, 3, 6, 9), '3M'],
  ['hours with one stray bar', hours(0, 1, 2, 2.25, 3, 4, 5), '1h'],
  ['thinly traded minutes', seconds(0, 60, 240, 540, 660, 1200), '1m'],
  ['hourly polling', seconds(12, 3655, 7190, 10_930), '1h'],
  ['seconds', seconds(0, 15, 30), '15s'],
  ['ticks', [0, 130, 2900, 2950, 7000], undefined],
  ['one bar', [0], undefined],
])('finds the timeframe of %s', (_, times, name) => {
  expect(inferTimeframe(Float64Array.from(times))?.name).toBe(name);
});
