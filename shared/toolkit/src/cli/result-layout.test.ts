import { expect, test } from 'vitest';
import { formatTable } from './print.ts';
import { formatResult } from './result-layout.ts';

test.each([
  ['fee', 79.9999989008976, '80'],
  ['total_return_pct', 25.319505135, '25.32'],
  ['sharpe_ratio', 0.14900678332, '0.149'],
  ['ending_balance', 100659.24842, '100659.25'],
  ['pnl', -0.000012345, '-0.0000123'],
  ['pnl', -1.4e-14, '0'],
  ['change_pct', -0, '0'],
  ['price', 1.087655, '1.087655'],
  ['entry_price', 1.234567e-9, '0.000000001234567'],
  ['quantity', 1.4142623744, '1.41426'],
  ['ema', 1.0876543, '1.08765'],
  ['taker_fee', 0.00055, '0.00055'],
  ['project_id', 9007199254740991, '9007199254740991'],
  ['id', '1798557780000000001.50', '1798557780000000001.50'],
])('%s of %s is shown as %s', (key, value, shown) => {
  expect(formatResult({ [key]: value })).toEqual([`${key}: ${shown}`]);
});

test('wide characters and decimal points line up, and a cell may have several lines', () => {
  const rows = [
    ['贵州茅台', 1700.5, 'one\r\ntwo'],
    ['トヨタ', 12, null],
    ['SPY', 0.125, ''],
  ];
  expect(formatTable({ columns: ['symbol', 'price', 'tag'], rows })).toEqual([
    'symbol       price  tag',
    '贵州茅台  1700.5    one',
    '                    two',
    'トヨタ      12',
    'SPY          0.125',
  ]);
});

const curve = { columns: ['time', 'equity'], rows: Array.from({ length: 100 }, (_, day) => [`day ${day}`, day]) };

test('the headline and its warnings come first, and a long curve shows only its ends', () => {
  const result = { as_of: 'now', equity: curve, bars: 100, warnings: ['A gap.'], complete: false, total_return_pct: 5 };
  expect(formatResult(result).join('\n')).toBe(`total_return_pct: 5
complete: false
warnings:
  - A gap.

bars: 100

equity:
  time    equity
  day 0        0
  day 1        1
  day 2        2
  … 94 more rows, which --json shows
  day 97      97
  day 98      98
  day 99      99

as_of: now`);
});

test('a curve that is itself the answer is shown whole', () => {
  expect(formatResult({ candles: curve })).toHaveLength(102);
});
