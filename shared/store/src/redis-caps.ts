import type { SharedStore } from '@marketglass/core/shared-store';
import { KINDS, type Kind } from './kinds.ts';

/** Redis holds its entries in memory, so each kind gets this share of its room on disk. */
const SHARE_OF_DISK_CAP = 0.25;

/** KEYS: last use by entry, and size by entry. It returns the least recently used entries over the cap, which it forgets. */
const RECORD = `
local clock = redis.call('TIME')
local entry, size, cap = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local total = redis.call('HINCRBY', KEYS[2], 'total', size - (redis.call('HGET', KEYS[2], entry) or 0))
redis.call('HSET', KEYS[2], entry, size)
redis.call('ZADD', KEYS[1], clock[1] + clock[2] / 1e6, entry)
local evicted = {}
while total > cap do
  local oldest = redis.call('ZPOPMIN', KEYS[1])[1]
  if not oldest then break end
  total = redis.call('HINCRBY', KEYS[2], 'total', 0 - (redis.call('HGET', KEYS[2], oldest) or 0))
  redis.call('HDEL', KEYS[2], oldest)
  evicted[#evicted + 1] = oldest
end
return evicted`;

const TOUCH = `
local clock = redis.call('TIME')
redis.call('ZADD', KEYS[1], 'XX', clock[1] + clock[2] / 1e6, ARGV[1])`;

const DELETE = `redis.call('UNLINK', KEYS[1])`;

/** The braces keep a kind's two keys on one node of a cluster. */
const ledgerKeys = (kind: Kind) => [`cap:{${kind}}:used`, `cap:{${kind}}:sizes`] as const;

export const redisCapOf = (kind: Kind) => KINDS[kind].maxBytes * SHARE_OF_DISK_CAP;

/** Keeps each kind under its cap. Redis itself must evict nothing, since it also holds callers' limits and jobs. */
export class RedisCaps {
  readonly #store: SharedStore;

  constructor(store: SharedStore) {
    this.#store = store;
  }

  /** Counts an entry that is about to be written, and deletes older ones to make room for it. */
  async makeRoom(kind: Kind, entry: string, bytes: number): Promise<void> {
    const evicted = await this.#store.eval(RECORD, 2, ...ledgerKeys(kind), entry, bytes, redisCapOf(kind));
    // The entries lie on any node of a cluster, so the script cannot delete them.
    if (Array.isArray(evicted)) await Promise.all(evicted.map((key: string) => this.#store.eval(DELETE, 1, key)));
  }

  async markUsed(kind: Kind, entry: string): Promise<void> {
    await this.#store.eval(TOUCH, 1, ledgerKeys(kind)[0], entry);
  }
}
