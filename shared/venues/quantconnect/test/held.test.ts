import { newUsage, withScope } from '@marketglass/core/call-scope';
import { availableHeapBytes } from '@marketglass/core/heap';
import { expect, test } from 'vitest';
import { holdingOrders } from '../src/lists/held-orders.ts';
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

/** A list with no cache beneath it, whose every block has one order with `events` events. */
function uncachedList(events) {
  const starts = [];
  const order = { security: {}, tag: null, events: Array(events).fill({ message: null }) };
  async function block(start) {
    starts.push(start);
    return { rows: [order], total: null, isLast: false, asOf: 0 };
  }
  return { starts, list: { noun: 'orders', width: 1, block } };
}

test("a later call goes on from a backtest's held orders, whatever the store has evicted", async () => {
  const runtime = {};
  const { starts, list } = uncachedList(10);
  for (const wanted of [2, 3]) {
    for (let start = 0; start < wanted; start++) await holdingOrders(list, 'run', runtime, true).block(start);
  }
  expect(starts).toEqual([0, 1, 2]);
});

test('orders too many to hold are refused where all are needed, and still paged elsewhere', async () => {
  const { list } = uncachedList(100_000);
  const readAll = async (mustFit) => {
    const holding = holdingOrders(list, 'run', {}, mustFit);
    for (let start = 0; start < 20; start++) await holding.block(start);
  };
  await expect(readAll(true)).rejects.toThrow(/take over \d+ MB of memory. Download its result/);
  await expect(readAll(false)).resolves.toBeUndefined();
});
