import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCandles } from './read.ts';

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
  '7'.repeat(70),
);
const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 60 }, odd);
const prices = fc.tuple(...[101, 102, 100, 101, 5000].map((whole) => mostly(near(whole))));

const HOUR = 3_600_000;
const START = Date.UTC(2024, 0, 1);
const TIMES = [
  ['time', (time) => time],
  ['time', (time) => time / 1000],
  ['time', (time) => `${time}.0`],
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
