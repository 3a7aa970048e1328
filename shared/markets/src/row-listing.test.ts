import { countSent, rowsOf } from '@marketglass/gate/rows';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { listingOf } from './row-listing.ts';

const page = rowsOf(z.object({ price: z.number() }));
const read = (body) => listingOf({ data: page.parse(body), asOf: 7 }, 'Sample', 'orders');

test.each([[[]], [[{ price: 1 }]]])('%j is complete', (items) => {
  expect(read(items)).toEqual({ items, asOf: 7, complete: true, warnings: [] });
});

test('bad rows are counted and named, and the good ones are kept', () => {
  const body = [{ price: 1 }, { price: 'x' }, null, { price: 2 }];
  expect(read(body)).toMatchObject({
    items: [{ price: 1 }, { price: 2 }],
    complete: false,
    warnings: [expect.stringMatching(/^2 of Sample's orders could not be read and are missing \(price: /)],
  });
  expect(countSent(page.parse(body))).toBe(4);
});

test.each([[[{ price: 'x' }]], [{}], [null]])('%j is a bad reply, never an empty list', (body) => {
  expect(page.safeParse(body).success).toBe(false);
});
