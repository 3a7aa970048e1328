import { expect, test } from 'vitest';
import { pageByRank } from './ranked-paging.ts';

test.each([
  [7, 2],
  [1000, 299],
])('each of %i rows comes once, %i a page, though the ranking turns over between pages', (length, limit) => {
  const items = Array.from({ length }, (_, id) => id);
  const seen = [];
  let direction = 1;
  let cursor: string | undefined;
  do {
    const layout = { toRow: (id) => ({ id }), keyOf: String, compare: (a, b) => (a - b) * direction };
    const page = pageByRank(items, { limit, cursor }, layout);
    seen.push(...page.table.rows.flat());
    cursor = page.next_cursor;
    direction = -direction;
    expect(cursor?.length ?? 0).toBeLessThan(4300);
  } while (cursor);
  expect([seen[0], seen[limit]]).toEqual([0, length - 1]);
  expect(seen.sort((a, b) => a - b)).toEqual(items);
});
