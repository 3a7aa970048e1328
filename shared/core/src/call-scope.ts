import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout } from 'node:timers/promises';
import { CodedError } from './errors.ts';

/** What one call has used, for the audit log and the metrics. */
export interface Usage {
  venueRequests: number;
  cacheHits: number;
}

export const newUsage = (): Usage => ({ venueRequests: 0, cacheHits: 0 });

/** The call that is being served. It lives in async local storage, since ccxt could not pass it along as an argument. */
export interface CallScope {
  /** Fires on cancellation or at the deadline. */
  signal: AbortSignal;
  /** Who is calling. Callers take turns at whatever is scarce. */
  caller?: string;
  /** Ids of the routes that the tool declares. Outside a tool, the API's whole allow-list applies. */
  routes?: ReadonlySet<string>;
  /** Set by work that runs at a venue's limit for long, whose requests are then spread out and not sent in bursts. */
  isPaced?: boolean;
  usage: Usage;
}

const storage = new AsyncLocalStorage<CallScope>();

export function currentScope(): CallScope {
  return storage.getStore() ?? { signal: new AbortController().signal, usage: newUsage() };
}

/** Runs `work` in the current scope with some of it replaced, such as the signal of work that outlives a call. */
export function withScope<T>(changes: Partial<CallScope>, work: () => T): T {
  return storage.run({ ...currentScope(), ...changes }, work);
}

/** Settles with `work`, or rejects as soon as `signal` fires, even if `work` ignores it. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Waits, unless the call ends first. */
export async function sleep(ms: number): Promise<void> {
  const { signal } = currentScope();
  await setTimeout(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
}

/** A `catch` handler for work that an answer can do without. It returns a coded error, and rethrows a bug or a cancellation. */
export function expectedFailure(error: unknown): CodedError {
  currentScope().signal.throwIfAborted();
  if (error instanceof CodedError) return error;
  throw error;
}
