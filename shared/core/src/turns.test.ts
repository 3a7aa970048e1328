import { expect, test } from 'vitest';
import { newUsage, withScope } from './call-scope.ts';
import { Turns } from './turns.ts';

const { signal } = new AbortController();

test("callers are served in turn, and so are each caller's calls", async () => {
  const turns = new Turns(1);
  const giveBack = await turns.take(signal);
  const order = [];
  const call = (caller, name, places) =>
    withScope({ caller, usage: newUsage() }, () =>
      Array.from({ length: places }, async () => {
        const done = await turns.take(signal);
        order.push(name);
        done();
      }),
    );
  const waits = [call('ann', 'large', 4), call('ann', 'small', 1), call('bob', 'other', 2)];
  giveBack();
  await Promise.all(waits.flat());
  expect(order).toEqual(['large', 'other', 'small', 'other', 'large', 'large', 'large']);
});

test('a call that gives up loses no place, and a place that is given back twice counts once', async () => {
  const turns = new Turns(1);
  const giveBack = await turns.take(signal);
  const leaving = new AbortController();
  const left = turns.take(leaving.signal);
  leaving.abort(new Error('gone'));
  await expect(left).rejects.toThrow('gone');
  giveBack();
  giveBack();
  await turns.take(signal);
  expect(await Promise.race([turns.take(signal), new Promise((resolve) => setImmediate(resolve, 'full'))])).toBe(
    'full',
  );
});
