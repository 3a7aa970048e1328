import { setMaxListeners } from 'node:events';
import { currentScope, untilAborted, withScope } from './call-scope.ts';

/**
 * Runs `work` with a signal that fires when the enclosing call ends or after `ms`.
 * Wired by hand because Node 20 may collect an `AbortSignal.timeout` held only by `AbortSignal.any`.
 */
export async function withDeadline<T>(
  ms: number,
  lateError: () => Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const outer = currentScope().signal;
  outer.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  setMaxListeners(0, signal);
  const follow = () => controller.abort(outer.reason);
  const timer = setTimeout(() => controller.abort(lateError()), ms);
  outer.addEventListener('abort', follow);
  try {
    return await untilAborted(
      withScope({ signal }, () => work(signal)),
      signal,
    );
  } catch (error) {
    // Sibling requests of a failed call would only use up the venue's budget.
    controller.abort(error);
    throw error;
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', follow);
  }
}
