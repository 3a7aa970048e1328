import { registerSecret } from '@marketglass/core/secrets';
import { HOUR } from '@marketglass/core/time';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packColumn, unpackColumn } from './columns.ts';
import { fitted } from './fit.ts';
import { packFigure } from './pack.ts';
import { unpackFigure } from './unpack.ts';

const START = Date.UTC(2024, 0, 1);
const hours = (count) => Float64Array.from({ length: count }, (_, at) => START + at * HOUR);
const throughPacking = (values) => unpackColumn(JSON.parse(JSON.stringify(packColumn(Float64Array.from(values)))));

test.each([
  [[104_321.55, 104_321.56, 99_999.99]],
  [[1.08345, 1.08351]],
  [[0.00000712, 0.00000713]],
  [[123_456_789.01, 123_456_789.02]],
  [[0.00012345, 65_000.5]],
  [[-0.25, 0, 0.5]],
  [[START, START + 1]],
])('a column of %j comes back exactly', (values) => {
  expect(throughPacking(values)).toEqual(values);
});

test('rounding never builds up along a column, and a gap stays one', () => {
  const value = fc.oneof(fc.double({ min: -1e6, max: 1e6 }), fc.constant(Number.POSITIVE_INFINITY));
  const check = (values) => {
    const expected = values.map((one) => (Number.isFinite(one) ? expect.closeTo(one, 1.9) : null));
    expect(throughPacking(values)).toEqual(expected);
  };
  fc.assert(fc.property(fc.array(value, { maxLength: 200, size: 'max' }), check), { seed: 5, numRuns: 30 });
});

test('a figure comes back whole, but for a key in its text', async () => {
  registerSecret('not-a-real-key');
  const time = [START, START + HOUR];
  const trade = { side: 'long', entryTime: START, exitTime: null, pnl: -1.5 };
  const figure = await unpackFigure(
    await packFigure({
      title: '</script>',
      prices: [{ symbol: 'X', time, close: [1.5, null] }],
      equity: { time: hours(2), values: [100, 98.5] },
      trades: [{ ...trade, note: 'with not-a-real-key' }],
    }),
  );
  expect(figure).toMatchObject({
    title: '</script>',
    prices: [{ symbol: 'X', time, close: [1.5, null] }],
    equity: { time, values: [100, 98.5] },
    trades: [{ ...trade, note: 'with [redacted]' }],
    notes: [],
  });
});

test('a figure past the limits keeps its extremes and its true drawdown, and says what it lost', () => {
  const time = hours(4000);
  const values = Object.assign(Array(4000).fill(100), { 1001: 200, 2002: 50 });
  const { prices, equity, trades, tables, notes } = fitted(
    {
      title: 'T',
      prices: [{ symbol: 'X', time, open: values, high: values, low: values, close: values }],
      equity: { time, values },
      trades: Array(2000).fill({ side: 'long', entryTime: START, exitTime: null, pnl: 0 }),
      tables: [{ title: 'Log', columns: ['line'], rows: Array(400).fill(['a']) }],
    },
    64,
  );
  expect([prices[0].time.length, Math.max(...prices[0].high), Math.min(...prices[0].low)]).toEqual([1334, 200, 50]);
  expect(equity.time.length).toBeLessThanOrEqual(1875);
  expect([equity.time[0], equity.time.at(-1), Math.min(...equity.drawdownPct)]).toEqual([time[0], time.at(-1), -75]);
  expect([trades.length, tables[0].title]).toEqual([1250, 'Log, the first 312 of 400 rows']);
  expect(notes).toEqual([
    expect.stringContaining('joined 3 at a time'),
    expect.stringContaining('long curves keep only'),
    'This page has the first 1,250 of 2,000 trades.',
  ]);
});
