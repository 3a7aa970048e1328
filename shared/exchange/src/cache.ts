import { currentScope } from '@marketglass/core/call-scope';
import { perRuntime } from '@marketglass/core/runtime';
import { HOUR } from '@marketglass/core/time';
import { LRUCache } from 'lru-cache';
import { InFlight } from './in-flight.ts';

/** How long each kind of answer is kept. */
export const KEEP = {
  /** Prices and account state. */
  live: 2000,
  markets: HOUR,
  /** What cannot change. Such a value must survive a trip through JSON. */
  forever: Infinity,
} as const;

/** Counted as the length of each entry's JSON. */
const MAX_BYTES = 64e6;

/** Keys must name the account for anything private. Values are shared between calls, so never change one. */
export class Cache {
  readonly #inFlight = new InFlight();
  readonly #entries = new LRUCache<string, { value: unknown }>({
    maxSize: MAX_BYTES,
    sizeCalculation: (entry, key) => key.length + JSON.stringify(entry).length,
  });

  async get<T>(key: string): Promise<T | undefined> {
    const entry = this.#entries.get(key);
    if (entry) currentScope().usage.cacheHits++;
    return entry?.value as T | undefined;
  }

  async set(key: string, value: unknown, keepMs: number): Promise<void> {
    if (keepMs > 0) this.#entries.set(key, { value }, { ttl: keepMs === KEEP.forever ? 0 : keepMs });
  }

  /** The kept value, or else the result of one `load` shared by all who ask meanwhile. A failure is never kept. */
  load<T>(key: string, keepMs: number | ((value: T) => number), load: () => Promise<T>): Promise<T> {
    const kept = this.#entries.get(key);
    if (kept || this.#inFlight.has(key)) currentScope().usage.cacheHits++;
    if (kept) return Promise.resolve(kept.value as T);
    return this.#inFlight.join(key, async () => {
      const value = await load();
      await this.set(key, value, typeof keepMs === 'number' ? keepMs : keepMs(value));
      return value;
    });
  }
}

export const cacheOf = perRuntime(() => new Cache());
