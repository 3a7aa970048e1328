import { newUsage, withScope } from '@marketglass/core/call-scope';
import { BudgetSpent } from '@marketglass/core/errors';
import { expect, test } from 'vitest';
import { waitForTurn } from '../src/throttle.ts';

/** How many of 20 requests may leave at once, where the venue allows 20 in a window. */
async function burst(seconds, isPaced) {
  const api = { id: 'sample', name: 'Sample', rateWindows: [{ weight: 20, seconds }] };
  const runtime = { timing: { throttleWindowMs: 1000, longestWaitMs: 0 } };
  const turn = () => withScope({ isPaced }, () => waitForTurn(api, { api: 'sample', path: '/' }, runtime));
  const outcomes = await Promise.allSettled(Array.from({ length: 20 }, turn));
  expect(outcomes.at(-1).reason).toBeInstanceOf(BudgetSpent);
  return outcomes.filter(({ status }) => status === 'fulfilled').length;
}

test('paced work takes a short window an eighth at a time, and a long one as other work does', async () => {
  expect(await burst(5, false)).toBe(16);
  expect(await burst(5, true)).toBe(2);
  expect(await burst(60, true)).toBe(16);
});

/** Starts `count` requests as one call, and notes the call's name as each leaves. */
function requestsOf(runtime, api, left) {
  return (caller, name, count) =>
    withScope({ caller, usage: newUsage() }, () =>
      Promise.allSettled(
        Array.from({ length: count }, () =>
          waitForTurn(api, { api: 'sample', path: '/' }, runtime).then(() => left.push(name)),
        ),
      ),
    );
}

test('a download leaves an eighth of the allowance, so a small call behind it leaves at once', async () => {
  const left = [];
  const api = { id: 'sample', name: 'Sample', rateWindows: [{ weight: 20, seconds: 60 }] };
  const call = requestsOf({ timing: { throttleWindowMs: 1000, longestWaitMs: 0 } }, api, left);
  await call('ann', 'download', 100);
  await call('bob', 'small', 2);
  expect(left).toEqual([...Array(14).fill('download'), 'small', 'small']);
});

test("callers take turns at a venue's limit, however many calls and requests each has waiting", async () => {
  const left = [];
  const api = { id: 'sample', name: 'Sample', rateWindows: [{ weight: 2, seconds: 1 }] };
  const call = requestsOf({ timing: { throttleWindowMs: 5, longestWaitMs: 1000 } }, api, left);
  const downloads = ['first', 'second', 'third'].map((name) => call('ann', name, 12));
  await Promise.all([...downloads, call('bob', 'bob', 3)]);
  expect(left).toHaveLength(39);
  expect(left.lastIndexOf('bob')).toBeLessThan(10);
  expect(left.indexOf('third')).toBeLessThan(10);
});
