import { isoTime } from '@marketglass/core/time';
import { expect, test } from 'vitest';
import { readCandles } from './read.ts';

const NEW_YORK = 'Time (America/New_York)';
const fileOf = (heading, times) => [`${heading},close`, ...times.map((time, at) => `${time},${at + 1}`)].join('\n');
const barsOf = (input) => readCandles(input).series[0].bars;
const timesOf = (input) => [...barsOf(input).time].map((time) => isoTime(time).slice(5, 16));

test.each([
  fileOf(NEW_YORK, ['2026-03-06 09:30', '2026-03-09 09:30']),
  fileOf(NEW_YORK, ['Mar 6 2026 9:30 AM', 'Mar 9 2026 9:30 AM']),
  fileOf('Date,Time ET', ['2026-03-06,09:30', '2026-03-09,09:30']),
  fileOf('time', ['2026-03-06 09:30 America/New_York', '2026-03-09 09:30 America/New_York']),
  fileOf('time', ['20260306 09:30:00 US/Eastern', '20260309 09:30:00 US/Eastern']),
  fileOf('time', ['2026-03-06 09:30 EST', '2026-03-09 09:30 EDT']),
  fileOf('time', ['2026-03-06T09:30-05:00[America/New_York]', '2026-03-09T09:30-04:00[America/New_York]']),
  fileOf('Time (Mars)', ['2026-03-06 14:30Z', 1773063000]),
  fileOf('time,timezone', ['2026-03-06 09:30,America/New_York', '2026-03-09 22:30,JST']),
  fileOf('Time zone: America/New_York\ntime', ['2026-03-06 09:30', '2026-03-09 09:30']),
  { timezone: 'America/New_York', data: ['06', '09'].map((day) => [`2026-03-${day} 09:30`, 1]) },
])('follows daylight saving in %j', (input) => {
  expect(timesOf(input)).toEqual(['03-06T14:30', '03-09T13:30']);
});

test('dates alone keep their day in any season', () => {
  expect(timesOf(fileOf('Date (EST)', ['2026-01-15', '2026-07-15']))).toEqual(['01-15T05:00', '07-15T04:00']);
});

test.each([
  [
    ['00:00', '01:00', '01:00', '02:00'],
    ['04:00', '05:00', '06:00', '07:00'],
  ],
  [
    ['01:00', '01:30', '01:00', '01:30', '02:00'],
    ['05:00', '05:30', '06:00', '06:30', '07:00'],
  ],
])('the order of the rows settles the hour that comes twice: %j', (clocks, utc) => {
  const [heading, ...rows] = fileOf(
    NEW_YORK,
    clocks.map((clock) => `2025-11-02 ${clock}`),
  ).split('\n');
  for (const file of [rows, rows.toReversed()].map((ordered) => [heading, ...ordered].join('\n'))) {
    expect(timesOf(file)).toEqual(utc.map((clock) => `11-02T${clock}`));
    expect([...barsOf(file).close]).toEqual(clocks.map((_, at) => at + 1));
  }
});

test.each([
  [NEW_YORK, ['2025-11-02 00:00', '2025-11-02 01:00', '2025-11-02 02:00'], 'Row 3: Its time came twice'],
  [NEW_YORK, ['2026-03-08 02:30'], 'skipped 2026-03-08 02:30'],
  ['Time (EST)', ['2026-07-15 09:00'], 'could mean America/New_York or UTC-5'],
  ['Time (CST)', ['2026-01-15 09:00'], '"CST" is unknown, or could mean several'],
  ['Time (America/Gotham)', ['2026-01-15 09:00'], '"America/Gotham" is unknown'],
  ['Local time', ['2026-01-15 09:00'], '"Local" is unknown'],
  ['Time (UTC+30)', ['2026-01-15 09:00'], '"UTC+30" is unknown'],
  ['time', ['2026-01-15 09:00 BST'], '"bst" is unknown, or could mean several'],
])('refuses %s over %j', (heading, times, cause) => {
  expect(() => readCandles(fileOf(heading, times))).toThrow(cause);
});
