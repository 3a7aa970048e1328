import { expect, test } from 'vitest';
import { isoTime, parseTime } from './time.ts';

test.each([
  ['2024-01-15', '2024-01-15T00:00:00Z'],
  ['2024', '2024-01-01T00:00:00Z'],
  ['2024-03', '2024-03-01T00:00:00Z'],
  ['20240115', '2024-01-15T00:00:00Z'],
  ['2024/1/5 9:30', '2024-01-05T09:30:00Z'],
  ['2025-08-08 12:00:00', '2025-08-08T12:00:00Z'],
  ['2024-01-15T09:15:00+0530', '2024-01-15T03:45:00Z'],
  ['2024-01-15 00:00:00-05:00', '2024-01-15T05:00:00Z'],
  ['2024-01-15T09:15:00.1234567Z', '2024-01-15T09:15:00.123Z'],
  ['2019-10-17 12-AM', '2019-10-17T00:00:00Z'],
  ['1/15/2024 3:05 PM', '2024-01-15T15:05:00Z'],
  ['15.01.2024', '2024-01-15T00:00:00Z'],
  ['Mon, 15 Jan 2024 10:00:00 GMT', '2024-01-15T10:00:00Z'],
  ['January 5th, 2024', '2024-01-05T00:00:00Z'],
  [1705276800, '2024-01-15T00:00:00Z'],
  ['1705276800000', '2024-01-15T00:00:00Z'],
  [1705276800000000, '2024-01-15T00:00:00Z'],
])('reads %s', (text, expected) => {
  expect(isoTime(parseTime(text))).toBe(expected);
});

test.each(['', 'soon', '2024-02-30', '2024-13-01', '2024-01-15 25:00', '5 Foo 2024', '12'])('refuses "%s"', (text) => {
  expect(() => parseTime(text)).toThrow(/is not a date or time/);
});

test('a date that reads two ways needs an order', () => {
  expect(() => parseTime('01/02/2024')).toThrow(/day or the month first/);
  expect(isoTime(parseTime('01/02/2024', { dateOrder: 'day_first' }))).toBe('2024-02-01T00:00:00Z');
});

test('the default zone applies only where the text names none', () => {
  expect(isoTime(parseTime('2024-01-15 09:15', { zoneMinutes: 330 }))).toBe('2024-01-15T03:45:00Z');
  expect(isoTime(parseTime('2024-01-15 09:15Z', { zoneMinutes: 330 }))).toBe('2024-01-15T09:15:00Z');
});

test('isoTime writes what Date does, before 1970 too', () => {
  for (const time of [
    0, 59_000, 86_399_000, 86_400_000, -1000, 1_767_587_400_000, 1_767_587_400_250, 253_402_300_800_000,
  ]) {
    expect(isoTime(time)).toBe(new Date(time).toISOString().replace('.000Z', 'Z'));
  }
});
