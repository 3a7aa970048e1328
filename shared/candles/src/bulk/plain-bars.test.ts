import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCandles } from '../read.ts';

const outcomeOf = (text) => {
  try {
    return readCandles(text);
  } catch (error) {
    return error.message;
  }
};

const decimals = fc.stringMatching(/^\d{1,19}$/);
const near = (whole) => decimals.map((digits) => `${whole}.${digits}`);
const odd = fc.constantFrom(
  '',
  '0',
  '-1',
  '1e2',
  ' 101',
  '101.',
  '.5',
  '1.0.1',
  '0101.5',
  'NaN',
  '1.5k',
  '10\u0131',
  '7'.repeat(70),
);
const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 60 }, odd);
const prices = fc.tuple(...[101, 102, 100, 101, 5000].map((whole) => mostly(near(whole))));

const HOUR = 3_600_000;
const START = Date.UTC(2024, 0, 1);
const TIMES = [
  ['time', (time) => time],
  ['time', (time) => time / 1000],
  ['time', (time) => time * 1000],
  ['time', (time) => (time % (3 * HOUR) ? time : time / 1000)],
  ['time', (time) => `${time}.0`],
  ['time', (time) => `${time / 1000}.0004`],
  ['date', (time) => new Date(time).toISOString()],
  ['time', (time) => new Date(time).toISOString().slice(0, 16).replace(/\D/g, '')],
  ['date,time', (time) => new Date(time).toISOString().slice(0, 16).replace('T', ',')],
  ['symbol,time', (time) => `${time % (2 * HOUR) ? 'AAA' : 'BBB'},${time}`],
];

// One quotation mark sends the whole text to the general parser.
test('a CSV with no quotation marks reads exactly as one with them', () => {
  let read = 0;
  const lines = fc.array(fc.oneof({ arbitrary: prices, weight: 20 }, fc.constantFrom('', 'Total', ',,,,,')), {
    minLength: 3,
  });
  const check = ([heading, write], rows, lineEnd, separator) => {
    const body = rows.map((row, at) => (Array.isArray(row) ? [write(START + at * HOUR), ...row].join() : row));
    const textWith = (volume) =>
      [`${heading},open,high,low,close,${volume}`, ...body].join(lineEnd).replaceAll(',', separator);
    const plain = outcomeOf(textWith('volume'));
    expect(plain).toEqual(outcomeOf(textWith('"volume"')));
    if (plain.series) read++;
  };
  const layouts = fc.constantFrom(...TIMES);
  fc.assert(fc.property(layouts, lines, fc.constantFrom('\n', '\r\n'), fc.constantFrom(',', '\t', ';'), check), {
    numRuns: 200,
    seed: 1,
  });
  expect(read).toBeGreaterThan(80);
});

const barAt = (at) => `${START + at * HOUR},${100 + (at % 7)}.25,110,99.5,${100 + (at % 5)},${at}`;

test.each([
  ['sound bars only', barAt(5000), 6000],
  ['a remark longer than a block', `Note ${'x'.repeat(100_000)}`, 5999],
  ['more empty rows than a block holds', '\n'.repeat(5000), 5999],
  ['an earlier bar again', barAt(1), 5999],
  ['a bar with no volume', barAt(5000).replace(/\d+$/, ''), 6000],
  ['a low of 0', barAt(5000).replace('99.5', '0'), 'Row 5002: The low is 0, and prices must be above zero.'],
  ['a cell too many', `${barAt(5000)},1`, /^Row 5002: It has 7 cells/],
])('a CSV of many blocks reads the same too, with %s', (_, odd, expected) => {
  const body = Array.from({ length: 6000 }, (_, at) => (at === 5000 ? odd : barAt(at))).join('\n');
  const plain = outcomeOf(`time,open,high,low,close,volume\n${body}`);
  expect(plain).toEqual(outcomeOf(`time,open,high,low,close,"volume"\n${body}`));
  if (typeof expected === 'number') expect(plain.series[0].bars.time).toHaveLength(expected);
  else expect(plain).toMatch(expected);
});
