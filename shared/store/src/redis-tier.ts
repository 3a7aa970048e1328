import { hash } from 'node:crypto';
import type { SharedStore } from '@marketglass/core/shared-store';
import { DAY } from '@marketglass/core/time';
import { RedisCaps, redisCapOf } from './redis-caps.ts';
import type { Encoded, Found, Slot, SoundnessCheck, Tier } from './tier.ts';

const LIFE_MS = 30 * DAY;
const CHECKSUM_LENGTH = 64;

/**
 * Format 2 is a checksum and then the value's JSON. Format 1 is `{"value": ...}` with no checksum; it is read and never
 * written. Each has its own keys, so that no damage to a checked entry can make it pass for an unchecked one.
 */
const storeKey = (format: 1 | 2, key: string) => `cache:${format}:${hash('sha256', key)}`;

/** It covers the key too, so that a sound value under another key fails. */
const checksumOf = (key: string, json: string) => hash('sha256', `${storeKey(2, key)}${json}`);

function openChecked(key: string, text: string): Found | undefined {
  const json = text.slice(CHECKSUM_LENGTH);
  return text.startsWith(checksumOf(key, json)) ? { value: JSON.parse(json), size: json.length } : undefined;
}

function openUnchecked(text: string, isSound: SoundnessCheck): Found | undefined {
  try {
    const { value }: { value: unknown } = JSON.parse(text);
    return typeof value === 'object' && value !== null && isSound(value) ? { value, size: text.length } : undefined;
  } catch {
    return undefined;
  }
}

/** What replicas share. */
export class RedisTier implements Tier {
  readonly #store: SharedStore;
  readonly #caps: RedisCaps;

  constructor(store: SharedStore) {
    this.#store = store;
    this.#caps = new RedisCaps(store);
  }

  /** Undefined when the entry is absent or damaged, or Redis is out of reach. The next write replaces a damaged entry. */
  async read({ kind, key, isSound }: Slot): Promise<Found | undefined> {
    // Redis also refuses to read a key that holds another type than text.
    const read = (format: 1 | 2) => this.#store.get(storeKey(format, key)).catch(() => '');
    const checked = await read(2);
    if (checked) this.#caps.markUsed(kind, storeKey(2, key)).catch(() => {});
    if (checked !== null) return openChecked(key, checked);
    return isSound && openUnchecked((await read(1)) ?? '', isSound);
  }

  async write({ kind, key }: Slot, { json }: Encoded): Promise<void> {
    const text = checksumOf(key, json) + json;
    const bytes = Buffer.byteLength(text);
    if (bytes > redisCapOf(kind)) return;
    // The connection logs what Redis refuses.
    await this.#caps
      .makeRoom(kind, storeKey(2, key), bytes)
      .then(() => this.#store.set(storeKey(2, key), text, 'PX', LIFE_MS))
      .catch(() => {});
  }

  async update(slot: Slot, change: (kept: unknown) => Encoded): Promise<void> {
    await this.write(slot, change((await this.read(slot))?.value));
  }
}
