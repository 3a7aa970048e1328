import { expect, onTestFinished, test, vi } from 'vitest';
import { KeepAwake } from './keep-awake.ts';

test('the loop turns only for a moment after a reply, and rests when answers come too late for it to help', () => {
  vi.useFakeTimers({ toFake: ['setImmediate', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const keepAwake = new KeepAwake();
  const turnsAfterReply = () => {
    keepAwake.afterReply();
    const isTurning = vi.getTimerCount() === 1;
    now += 1;
    vi.runOnlyPendingTimers();
    expect(vi.getTimerCount()).toBe(0);
    return isTurning;
  };
  expect(Array.from({ length: 6 }, turnsAfterReply)).toEqual([true, true, true, false, false, false]);
});
