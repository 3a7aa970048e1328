import { currentScope } from './call-scope.ts';

type Grant = () => void;

/**
 * A number of places, such as threads, that calls wait for. Callers are served in turn, and so are each caller's calls.
 * A call that wants a thousand places therefore delays another by one place at most.
 */
export class Turns {
  #free: number;
  /** By caller and then by call. A map keeps the order of insertion, which is the order of the turns. */
  readonly #waiting = new Map<string | undefined, Map<object, Set<Grant>>>();

  constructor(places: number) {
    this.#free = places;
  }

  get hasQueue(): boolean {
    return this.#waiting.size > 0;
  }

  /** Waits for a place. The answer gives it back, and may be called more than once. */
  async take(signal: AbortSignal): Promise<() => void> {
    signal.throwIfAborted();
    if (this.#free > 0) this.#free--;
    else await this.#wait(signal);
    let isHeld = true;
    return () => {
      if (isHeld) this.#handOn();
      isHeld = false;
    };
  }

  #wait(signal: AbortSignal): Promise<void> {
    // Each call has a usage of its own.
    const { caller, usage: call } = currentScope();
    const calls = this.#waiting.get(caller) ?? new Map<object, Set<Grant>>();
    const grants = calls.get(call) ?? new Set();
    this.#waiting.set(caller, calls.set(call, grants));
    return new Promise((resolve, reject) => {
      const leave = () => {
        signal.removeEventListener('abort', giveUp);
        grants.delete(grant);
        if (grants.size === 0) calls.delete(call);
        if (calls.size === 0) this.#waiting.delete(caller);
      };
      const grant = () => {
        moveToEnd(calls, call);
        moveToEnd(this.#waiting, caller);
        leave();
        resolve();
      };
      const giveUp = () => {
        leave();
        reject(signal.reason);
      };
      grants.add(grant);
      signal.addEventListener('abort', giveUp);
    });
  }

  #handOn(): void {
    const [calls = new Map<object, Set<Grant>>()] = this.#waiting.values();
    const [grants = []] = calls.values();
    const [grant] = grants;
    if (grant) grant();
    else this.#free++;
  }
}

function moveToEnd<Key, Value>(map: Map<Key, Value>, key: Key): void {
  const value = map.get(key);
  map.delete(key);
  if (value) map.set(key, value);
}
