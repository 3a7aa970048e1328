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
])('%s is %s', (text, name) => {
  expect(parseTimeframe(text).name).toBe(name);
});

test.each(['', '0h', '1x', '-1h', '1.5h'])('refuses "%s"', (text) => {
  expect(() => parseTimeframe(text)).toThrow(/is not a timeframe/);
});
