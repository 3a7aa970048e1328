import { isoTime } from '@marketglass/core/time';
import { expect, test } from 'vitest';
import { readCandles } from './read.ts';

const firstTime = (input, reading?) => isoTime(readCandles(input, reading).series[0].bars.time[0]);
const IST = { zoneMinutes: 330 };

test.each([
  ['Time (UTC)', IST, '09:00'],
  ['timestamp_utc', IST, '09:00'],
  ['Gmt time', IST, '09:00'],
  ['Time (UTC+8)', {}, '01:00'],
  ['Time (GMT-03:30)', {}, '12:30'],
  ['Time (IST)', {}, '03:30'],
  ['Time', IST, '03:30'],
  ['Time (ms)', IST, '03:30'],
  ['Date (YYYY-MM-DD hh:mm)', {}, '09:00'],
  ['Time (America/New_York)', {}, '14:00'],
  ['Time (New York time)', IST, '14:00'],
  ['Time (Asia/Kolkata)', {}, '03:30'],
  ['Time (JST)', {}, '00:00'],
  ['time_jst', {}, '00:00'],
  ['Time (EST)', {}, '14:00'],
  ['Time（UTC+8）', {}, '01:00'],
  ['Time(UTC+8)', {}, '01:00'],
  ['Open time [UTC + 8]', {}, '01:00'],
  ['Time (+08:00)', {}, '01:00'],
  ['Time (UTC+5.5)', {}, '03:30'],
  ['Time (UTC−5)', {}, '14:00'],
  ['Time (Etc/GMT+5)', {}, '14:00'],
])('the zone in the heading %s wins over %j', (heading, reading, clock) => {
  expect(firstTime(`${heading},close\n2026-01-15 09:00,1\n2026-01-15 09:05,2`, reading)).toBe(
    `2026-01-15T${clock}:00Z`,
  );
});

test.each([
  'Date,Hour,close\n2026-01-15,09:00,1',
  'Date,Timestamp,close\n2026-01-15,09:00:00,1',
  'Date,Timestamp,close\n15 Jan,1768467600,1',
  'Date,Time,close\n20260115,90000,1',
  'time,close\n2026011509,1',
  '[2026 export]\ntime,close\n2026-01-15 09:00,1',
  `time,symbol,close\n${Array.from({ length: 20 }, (_, at) => `2026-01-15 09:${String(at).padStart(2, '0')},NSE|X;Y,1`).join('\n')}`,
])('reads the time in %j', (text) => {
  expect(firstTime(text)).toBe('2026-01-15T09:00:00Z');
});

const NAMES = ['date', 'close', 'high', 'low', 'open', 'volume'];
const ROWS = [['2026-01-15', 11, 12, 9, 10, 5]];

test.each([
  { Columns: NAMES, Data: ROWS },
  { fields: NAMES, data: ROWS },
  { columns: NAMES, values: ROWS },
  { dataset: { column_names: NAMES, data: ROWS } },
])('finds the column names in %j', (json) => {
  const [{ bars }] = readCandles(json).series;
  expect([bars.open[0], bars.close[0]]).toEqual([10, 11]);
});

test('a list of tickers beside the rows is not their header', () => {
  expect(firstTime({ symbols: ['C'], data: [['2026-01-15', 1]] })).toBe('2026-01-15T00:00:00Z');
});

test('a wrapper is known in any letter case, but a ticker in capitals stays a ticker', () => {
  const symbolsIn = (json) => readCandles(json).series.map(({ symbol }) => symbol);
  const rows = [{ date: '2026-01-15', close: 1 }];
  expect(symbolsIn({ Symbol: 'SPY', Candles: rows })).toEqual(['SPY']);
  expect(symbolsIn({ DATA: rows, SPY: rows })).toEqual(['DATA', 'SPY']);
});

test.each([
  [{ data: [['2026-01-15', 1]], results: [['2026-01-16', 2]] }, 'Both data and results hold rows'],
  ['date,close\n20/09/01,1\n20/09/02,1\n20/09/03,1', 'could have the year first or last'],
  ['date,close\n2026-01-15,\uFFFD352.6', 'is not UTF-8'],
])('refuses %j', (input, cause) => {
  expect(() => readCandles(input)).toThrow(cause);
});
