import { DAY, isoTime } from '@marketglass/core/time';
import { expect, test } from 'vitest';
import { periodField, periodStart } from '../src/period.ts';

const startOf = (text, end, zoneMinutes) => isoTime(periodStart(periodField(zoneMinutes).parse(text), Date.parse(end)));

test.each([
  ['ytd', '2026-01-01T00:00:00Z'],
  ['Year to date', '2026-01-01T00:00:00Z'],
  ['QTD', '2026-07-01T00:00:00Z'],
  ['this month', '2026-08-01T00:00:00Z'],
  ['wtd', '2026-08-10T00:00:00Z'],
  ['today', '2026-08-16T00:00:00Z'],
  ['week', '2026-08-09T12:00:00Z'],
  ['last 2 days', '2026-08-14T12:00:00Z'],
  ['1wk', '2026-08-09T12:00:00Z'],
])('on Sunday 16 August, %s starts at %s', (text, start) => {
  expect(startOf(text, '2026-08-16T12:00:00Z')).toBe(start);
});

test('a year starts in the zone of the venue, and an end at midnight closes the year before', () => {
  expect(startOf('ytd', '2026-12-31T20:00:00Z', 330)).toBe('2026-12-31T18:30:00Z');
  expect(startOf('ytd', '2026-01-01T00:00:00Z')).toBe('2025-01-01T00:00:00Z');
});

test('on 1 January the year to date holds no closed daily bar', () => {
  const newYear = Date.UTC(2027, 0);
  expect(periodStart(periodField().parse('ytd'), newYear, newYear + DAY / 2)).toBe(newYear);
});

test.each(['last month', 'm', '0d', 'all'])('%s is refused', (text) => {
  expect(periodField().safeParse(text).error.message).toMatch(/is not a period/);
});
