import { newUsage, withScope } from '@marketglass/core/call-scope';
import { availableHeapBytes } from '@marketglass/core/heap';
import { expect, test } from 'vitest';
import { heldBy } from '../src/memory/held.ts';

const inCall = (work) => withScope({ usage: newUsage() }, work);

test("room is made by evicting the oldest of other calls' values", () => {
  const held = heldBy({});
  const third = held.maxBytes / 3.1;
  for (const key of ['old', 'used', 'new']) inCall(() => held.set(key, key, third));
  inCall(() => {
    held.get('used');
    held.makeRoom(third);
    expect(['old', 'used', 'new'].map((key) => held.get(key))).toEqual([undefined, 'used', 'new']);
  });
});

test('a call is refused once its own inputs fill the heap, even if they have been evicted', () => {
  const held = heldBy({});
  const part = 0.4 * availableHeapBytes();
  inCall(() => {
    held.set('a', 'a', part);
    const release = held.mark();
    held.set('b', 'b', part);
    expect(() => held.makeRoom(part)).toThrow(/takes about \d+ MB of memory/);
    release();
    held.makeRoom(part);
  });
});
