import { setMaxListeners } from 'node:events';
import { currentScope, untilAborted, withScope } from '@marketglass/core/call-scope';

interface Flight {
  result: Promise<unknown>;
  controller: AbortController;
  waiters: number;
}

/** Lets identical loads share one run, which is cancelled only when every call waiting for it has left. */
export class InFlight {
  readonly #flights = new Map<string, Flight>();

  has(key: string): boolean {
    return this.#flights.has(key);
  }

  async join<T>(key: string, load: () => Promise<T>): Promise<T> {
    const { signal } = currentScope();
    signal.throwIfAborted();
    const flight = this.#flights.get(key) ?? this.#start(key, load);
    flight.waiters++;
    try {
      return (await untilAborted(flight.result, signal)) as T;
    } finally {
      if (--flight.waiters === 0) {
        this.#flights.delete(key);
        flight.controller.abort();
      }
    }
  }

  #start(key: string, load: () => Promise<unknown>): Flight {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    const flight = { result: withScope({ signal: controller.signal }, load), controller, waiters: 0 };
    this.#flights.set(key, flight);
    return flight;
  }
}
