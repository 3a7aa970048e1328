import { readFileSync } from 'node:fs';
import { toBars } from '@marketglass/core/bars';
import { referencePath } from '@marketglass/testing/reference';
import { expect, test } from 'vitest';
import { computeIndicator, readIndicator } from './indicator.ts';

test("MACD agrees with TradingView's own, and is undefined on the same bars", () => {
  const text = readFileSync(referencePath('candles/as-saved/tradingview-unix-eurusd-1h.csv'), 'utf8');
  const rows = text
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number));
  for (const [field, ours] of computeIndicator(readIndicator('macd'), toBars(rows)).entries()) {
    const theirs = rows.map((row) => row[6 + field]);
    expect([...ours]).toEqual(theirs.map((value) => (Number.isNaN(value) ? value : expect.closeTo(value, 10))));
  }
});
