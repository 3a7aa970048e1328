import { hash } from 'node:crypto';
import { currentScope, mayChangeAfter } from '@marketglass/core/call-scope';
import { perRuntime } from '@marketglass/core/runtime';
import type { SharedStore } from '@marketglass/core/shared-store';
import { DAY, HOUR } from '@marketglass/core/time';
import { LRUCache } from 'lru-cache';
import { InFlight } from './in-flight.ts';

/** How long each kind of answer is kept. */
export const KEEP = {
  /** Prices and account state. */
  live: 2000,
  markets: HOUR,
  /** What cannot change. Replicas share such a value, so it must survive a trip through JSON. */
  forever: Infinity,
} as const;

/** Counted as the length of each entry's JSON. */
const MAX_BYTES = 64e6;
const SHARED_LIFE_MS = 30 * DAY;
/** Change it with the shape of any value kept for ever, so that releases sharing a Redis never read each other's. */
const SHARED_FORMAT = 1;

const sharedKey = (key: string) => `cache:${SHARED_FORMAT}:${hash('sha256', key)}`;

/** Keys must name the account for anything private. Values are shared between calls, so never change one. */
export class Cache {
  readonly #inFlight = new InFlight();
  readonly #entries = new LRUCache<string, { value: unknown }>({ maxSize: MAX_BYTES });
  readonly #store: SharedStore | undefined;

  constructor(store: SharedStore | undefined) {
    this.#store = store;
  }

  async get<T>(key: string): Promise<T | undefined> {
    const entry = this.#entries.get(key) ?? (await this.#fromReplicas(key));
    if (entry) currentScope().usage.cacheHits++;
    mayChangeAfter(this.#entries.getRemainingTTL(key));
    return entry?.value as T | undefined;
  }

  async set(key: string, value: unknown, keepMs: number): Promise<void> {
    if (keepMs <= 0) return;
    const json = JSON.stringify({ value });
    const isForever = keepMs === KEEP.forever;
    this.#entries.set(key, { value }, { size: key.length + json.length, ttl: isForever ? 0 : keepMs });
    // Without Redis the value is still kept here.
    if (isForever) await this.#store?.set(sharedKey(key), json, 'PX', SHARED_LIFE_MS).catch(() => {});
  }

  /** The kept value, or else the result of one `load` shared by all who ask meanwhile. A failure is never kept. */
  load<T>(key: string, keepMs: number | ((value: T) => number), load: () => Promise<T>): Promise<T> {
    const kept = this.#entries.get(key);
    if (kept || this.#inFlight.has(key)) currentScope().usage.cacheHits++;
    mayChangeAfter(this.#entries.getRemainingTTL(key));
    if (kept) return Promise.resolve(kept.value as T);
    return this.#inFlight.join(key, async () => {
      const mayBeShared = typeof keepMs === 'function' || keepMs === KEEP.forever;
      const shared = mayBeShared ? await this.get<T>(key) : undefined;
      if (shared !== undefined) return shared;
      const value = await load();
      await this.set(key, value, typeof keepMs === 'number' ? keepMs : keepMs(value));
      return value;
    });
  }

  async #fromReplicas(key: string): Promise<{ value: unknown } | undefined> {
    const json = await this.#store?.get(sharedKey(key)).catch(() => null);
    if (!json) return undefined;
    const entry: { value: unknown } = JSON.parse(json);
    this.#entries.set(key, entry, { size: key.length + json.length });
    return entry;
  }
}

export const cacheOf = perRuntime((runtime) => new Cache(runtime.sharedStore));
