import { currentScope, mayChangeAfter } from '@marketglass/core/call-scope';
import { perRuntime } from '@marketglass/core/runtime';
import type { SharedStore } from '@marketglass/core/shared-store';
import { HOUR, SECOND } from '@marketglass/core/time';
import { LRUCache } from 'lru-cache';
import { InFlight } from './in-flight.ts';
import { readShared, type SoundnessCheck, writeShared } from './shared-entries.ts';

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
const MAX_CLOCK_JUMP_MS = 10 * SECOND;

interface Entry {
  value: unknown;
  /** For an entry that expires: `clockOrigin()` when it was kept. */
  origin?: number;
}

/** Constant until this machine's clock is set or the machine sleeps, neither of which the timers notice. */
const clockOrigin = () => Date.now() - performance.now();

const anyShape: SoundnessCheck = () => true;

/**
 * Keys must name the account for anything private. Values are shared between calls, so never change one.
 * `isSound` judges a value that Redis holds without a checksum.
 */
export class Cache {
  readonly #inFlight = new InFlight();
  readonly #entries = new LRUCache<string, Entry>({ maxSize: MAX_BYTES });
  readonly #store: SharedStore | undefined;

  constructor(store: SharedStore | undefined) {
    this.#store = store;
  }

  async get<T>(key: string, isSound = anyShape): Promise<T | undefined> {
    const entry = this.#fromMemory(key) ?? (await this.#fromReplicas(key, isSound));
    if (entry) currentScope().usage.cacheHits++;
    mayChangeAfter(this.#entries.getRemainingTTL(key));
    return entry?.value as T | undefined;
  }

  async set(key: string, value: unknown, keepMs: number): Promise<void> {
    if (keepMs <= 0) return;
    const json = JSON.stringify(value) ?? 'null';
    const size = key.length + json.length;
    if (keepMs !== KEEP.forever) {
      this.#entries.set(key, { value, origin: clockOrigin() }, { size, ttl: keepMs });
      return;
    }
    this.#entries.set(key, { value }, { size, ttl: 0 });
    if (this.#store) await writeShared(this.#store, key, json);
  }

  /** The kept value, or else the result of one `load` shared by all who ask meanwhile. A failure is never kept. */
  load<T>(
    key: string,
    keepMs: number | ((value: T) => number),
    load: () => Promise<T>,
    isSound = anyShape,
  ): Promise<T> {
    const kept = this.#fromMemory(key);
    if (kept || this.#inFlight.has(key)) currentScope().usage.cacheHits++;
    mayChangeAfter(this.#entries.getRemainingTTL(key));
    if (kept) return Promise.resolve(kept.value as T);
    return this.#inFlight.join(key, async () => {
      const mayBeShared = typeof keepMs === 'function' || keepMs === KEEP.forever;
      const shared = mayBeShared ? await this.get<T>(key, isSound) : undefined;
      if (shared !== undefined) return shared;
      const value = await load();
      await this.set(key, value, typeof keepMs === 'number' ? keepMs : keepMs(value));
      return value;
    });
  }

  /** After a jump of the clock an entry's age is unknown. Fetching it again also shows the venue's time anew. */
  #fromMemory(key: string): Entry | undefined {
    const entry = this.#entries.get(key);
    if (entry?.origin === undefined || Math.abs(clockOrigin() - entry.origin) <= MAX_CLOCK_JUMP_MS) return entry;
    this.#entries.delete(key);
    return undefined;
  }

  async #fromReplicas(key: string, isSound: SoundnessCheck): Promise<Entry | undefined> {
    const shared = this.#store && (await readShared(this.#store, key, isSound));
    if (shared) this.#entries.set(key, { value: shared.value }, { size: key.length + shared.size });
    return shared;
  }
}

export const cacheOf = perRuntime((runtime) => new Cache(runtime.sharedStore));
