import { Decimal } from 'decimal.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { multiply, subtract, sum, toCents } from './decimal.ts';

const Exact = Decimal.clone({ precision: 200 });
const amount = fc
  .tuple(fc.oneof(fc.integer(), fc.integer({ min: -999, max: 999 })), fc.integer({ min: -9, max: 3 }))
  .map(([digits, exponent]) => Number(`${digits}e${exponent}`));

test('the shortcut through whole numbers agrees with decimal arithmetic', () => {
  const property = fc.property(amount, amount, amount, (a, b, c) => {
    const exact = [Exact.sum(a, b, c), Exact.sub(a, b), Exact.sub(a, b), Exact.mul(a, b).times(c)];
    const ours = [sum([a, b, c]), subtract(a, b), subtract(String(a), String(b)), multiply(a, b, c)];
    expect(ours.map((value) => value + 0)).toEqual(exact.map((value) => value.toNumber() + 0));
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test('half a cent goes to the even cent', () => {
  expect([0.125, 0.135, -2.675, 1.1].map(toCents)).toEqual([0.12, 0.14, -2.68, 1.1]);
});
