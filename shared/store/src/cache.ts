import { currentScope } from '@marketglass/core/call-scope';
import { lazy } from '@marketglass/core/lazy';
import { type DiskSettings, perRuntime } from '@marketglass/core/runtime';
import { holdsSecret } from '@marketglass/core/secrets';
import type { SharedStore } from '@marketglass/core/shared-store';
import { InFlight } from './in-flight.ts';
import { KINDS } from './kinds.ts';
import { MemoryTier } from './memory-tier.ts';
import { RedisTier } from './redis-tier.ts';
import type { Encoded, Slot, Tier } from './tier.ts';

/** How long an answer is kept. */
export const KEEP = {
  /** Prices and account state. */
  live: 2000,
  markets: KINDS.markets.lifeMs,
  /** What cannot change. */
  forever: Infinity,
} as const;

const encode = (value: unknown): Encoded => ({ value, json: JSON.stringify(value) });

/** Only texts count, since a price may happen to hold the digits of a passphrase. */
function hasSecretText({ json }: Encoded): boolean {
  if (!holdsSecret(json)) return false;
  let isFound = false;
  JSON.parse(json, (name, value: unknown) => {
    isFound ||= holdsSecret(name) || (typeof value === 'string' && holdsSecret(value));
  });
  return isFound;
}

/**
 * Memory, then the disk, then Redis. A value in a slot goes to every tier, so it must survive a trip through JSON.
 * Values are shared between calls, so never change one.
 */
export class Cache {
  readonly #inFlight = new InFlight();
  readonly #memory: MemoryTier;
  readonly #disk: () => Promise<Tier | undefined>;
  readonly #redis: Tier | undefined;

  constructor(redis?: SharedStore, disk?: DiskSettings) {
    this.#memory = new MemoryTier(Boolean(redis ?? disk));
    this.#redis = redis && new RedisTier(redis);
    this.#disk = lazy(async () => disk && new (await import('./disk/disk-tier.ts')).DiskTier(disk));
  }

  async get<T>(slot: Slot): Promise<T | undefined> {
    const found = (await this.#memory.read(slot)) ?? (await this.#readOuter(slot));
    if (found) currentScope().usage.cacheHits++;
    return found?.value as T | undefined;
  }

  /** A caller that can write the value's JSON more quickly may pass it. */
  async set(slot: Slot, value: unknown, json = JSON.stringify(value)): Promise<void> {
    const entry = { value, json };
    if (slot.kind !== 'markets') await this.#memory.write(slot, entry);
    if (hasSecretText(entry)) return;
    await Promise.all((await this.#outerTiers(slot)).map((tier) => tier.write(slot, entry)));
  }

  /** Adds to a series of numbers. Each tier merges it with what it holds by then, which another process may have extended. */
  async extend<T>(slot: Slot, addition: T, merge: (kept: T, addition: T) => T): Promise<void> {
    let whole = encode(addition);
    const join = (kept: unknown) => {
      if (kept !== undefined) whole = encode(merge(kept as T, whole.value as T));
      return whole;
    };
    await this.#memory.update(slot, join);
    const inMemory = whole;
    for (const tier of await this.#outerTiers(slot)) await tier.update(slot, join);
    if (whole !== inMemory) await this.#memory.update(slot, join);
  }

  /** Changes a value that only the disk holds, while no other process can. Gives the new value, if there is a disk. */
  async updateOnDisk<T>(slot: Slot, change: (kept: T | undefined) => T): Promise<T | undefined> {
    let value: T | undefined;
    await (await this.#disk())?.update(slot, (kept) => {
      value = change(kept as T | undefined);
      const entry = encode(value);
      if (hasSecretText(entry)) throw new Error('a key would have been stored');
      return entry;
    });
    return value;
  }

  /**
   * The kept value, or else the result of one `load` shared by all who ask meanwhile. A failure is never kept.
   * The value stays in memory, unless it is kept for ever and `lasting` gives it a slot.
   */
  load<T>(
    key: string,
    keepMs: number | ((value: T) => number),
    load: () => Promise<T>,
    lasting?: Omit<Slot, 'key'>,
  ): Promise<T> {
    const kept = this.#memory.answer(key);
    if (kept || this.#inFlight.has(key)) currentScope().usage.cacheHits++;
    if (kept) return Promise.resolve(kept.value as T);
    return this.#inFlight.join(key, async () => {
      const slot = lasting && { ...lasting, key };
      const stored = slot && (await this.get<T>(slot));
      if (stored !== undefined) return stored;
      const value = await load();
      const lifeMs = typeof keepMs === 'number' ? keepMs : keepMs(value);
      if (slot && lifeMs === KEEP.forever) await this.set(slot, value);
      else if (lifeMs > 0) this.#memory.holdAnswer(key, value, lifeMs);
      return value;
    });
  }

  /** Markets are not shared with replicas, since they come with a reading of this machine's clock. */
  async #outerTiers({ kind }: Slot): Promise<Tier[]> {
    return [await this.#disk(), kind === 'markets' ? undefined : this.#redis].filter((tier) => tier !== undefined);
  }

  /** What Redis holds is not copied to the disk, since an older release may have left a secret in it. */
  async #readOuter(slot: Slot) {
    for (const tier of await this.#outerTiers(slot)) {
      const found = await tier.read(slot);
      if (!found) continue;
      // Memory holds markets as they were parsed, and another call may have extended a series meanwhile.
      if (slot.kind !== 'markets' && !this.#memory.answer(slot.key)) this.#memory.hold(slot, found);
      return found;
    }
    return undefined;
  }
}

export const cacheOf = perRuntime((runtime) => new Cache(runtime.sharedStore, runtime.disk));
