import { expect, test } from 'vitest';
import { parseTimeframe } from './timeframe.ts';

test.each([
  ['1H', '1h'],
  ['60min', '1h'],
  ['240', '4h'],
  ['daily', '1d'],
  ['7d', '1w'],
  ['1m', '1m'],
  ['1M', '1M'],
  ['15M', '15m'],
  ['1 month', '1M'],
  ['6m', '6m'],
  ['5M', '5m'],
  ['60M', '1h'],
  ['M1', '1m'],
  ['M15', '15m'],
  ['h4', '4h'],
  ['MN1', '1M'],
])('%s is %s', (text, name) => {
  expect(parseTimeframe(text).name).toBe(name);
});

test.each(['', '0h', '1x', '-1h', '1.5h', '0M', 'M0', 'M15m'])('refuses "%s"', (text) => {
  expect(() => parseTimeframe(text)).toThrow(/is not a timeframe/);
});

test.each([1, 2, 3, 4, 6, 12])('%iM is months', (months) => {
  expect(parseTimeframe(`${months}M`)).toMatchObject({ name: `${months}M`, months });
});

test.each([7, 9, 18, 24])('%iM is refused, with both ways to write it', (count) => {
  expect(() => parseTimeframe(`${count}M`)).toThrow(`Write ${count}m for minutes or ${count}mo for months`);
});

test("a timeframe's name reads back as the same timeframe", () => {
  for (let count = 1; count <= 60; count++) {
    for (const unit of ['s', 'm', 'h', 'd', 'w', 'mo']) {
      const timeframe = parseTimeframe(`${count}${unit}`);
      expect(parseTimeframe(timeframe.name)).toEqual(timeframe);
    }
  }
});
