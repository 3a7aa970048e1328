import { randomUUID } from 'node:crypto';
import type { SharedStore } from '@marketglass/core/shared-store';
import { type Allowance, type Budgets, LocalBudgets } from './budgets.ts';

/** The same sliding window as `LocalBudgets`, on Redis's clock so that replicas need not agree on the time. */
const TAKE = `
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000
local allowances = cjson.decode(ARGV[2])
local wait = 0
for index, key in ipairs(KEYS) do
  local allowance = allowances[index]
  redis.call('ZREMRANGEBYSCORE', key, 0, now - allowance.windowMs)
  local rank = allowance.weight + allowance.spare - allowance.max - 1
  local lastToExpire = redis.call('ZRANGE', key, rank, rank, 'WITHSCORES')[2]
  if lastToExpire then wait = math.max(wait, lastToExpire + allowance.windowMs - now) end
end
if wait > 0 then return math.ceil(wait) end
for index, key in ipairs(KEYS) do
  for unit = 1, allowances[index].weight do redis.call('ZADD', key, now, ARGV[1] .. unit) end
  redis.call('PEXPIRE', key, allowances[index].windowMs)
end
return 0`;

const LENGTHEN_PAUSE = `if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end`;

/** Budgets that all replicas share through Redis. While Redis is out of reach, each replica counts for itself. */
export class SharedBudgets implements Budgets {
  readonly #local = new LocalBudgets();
  readonly #store: SharedStore;

  constructor(store: SharedStore) {
    this.#store = store;
  }

  take(allowances: Allowance[]): Promise<number> {
    // The braces keep the keys on one node of a cluster, as a script needs.
    const keys = allowances.map(({ key }) => `sent:{venues}:${key}`);
    return this.#store
      .eval(TAKE, keys.length, ...keys, randomUUID(), JSON.stringify(allowances))
      .then(Number, () => this.#local.take(allowances));
  }

  async pause(key: string, ms: number): Promise<void> {
    await Promise.allSettled([this.#local.pause(key, ms), this.#store.eval(LENGTHEN_PAUSE, 1, `pause:${key}`, ms)]);
  }

  async pausedFor(key: string): Promise<number> {
    return Math.max(await this.#store.pttl(`pause:${key}`).catch(() => 0), await this.#local.pausedFor(key));
  }
}
