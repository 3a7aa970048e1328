import { setMaxListeners } from 'node:events';

/** Runs `work` with a signal that fires when `outer` does, or when the work fails and leaves some part of it running. */
export async function withAbortOnFailure<T>(outer: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  outer.throwIfAborted();
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const follow = () => controller.abort(outer.reason);
  outer.addEventListener('abort', follow);
  try {
    return await work(controller.signal);
  } catch (error) {
    controller.abort(error);
    throw error;
  } finally {
    outer.removeEventListener('abort', follow);
  }
}
