import { randomUUID } from 'node:crypto';
import type { SharedStore } from '@marketglass/core/shared-store';
import { type Allowance, type Budgets, LocalBudgets } from './budgets.ts';

/** The same sliding window as `LocalBudgets`, on Redis's clock so that replicas need not agree on the time. */
const TAKE = `
local clock = redis.call('TIME')
local now, window, wait = clock[1] * 1000 + clock[2] / 1000, tonumber(ARGV[1]), 0
for index, key in ipairs(KEYS) do
  redis.call('ZREMRANGEBYSCORE', key, 0, now - window)
  local max = tonumber(ARGV[index + 2])
  local oldest = redis.call('ZRANGE', key, -max, -max, 'WITHSCORES')[2]
  if oldest then wait = math.max(wait, oldest + window - now) end
end
if wait > 0 then return math.ceil(wait) end
for _, key in ipairs(KEYS) do
  redis.call('ZADD', key, now, ARGV[2])
  redis.call('PEXPIRE', key, window)
end
return 0`;

const LENGTHEN_PAUSE = `if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end`;

/** Budgets that all replicas draw on. While Redis is lost, each falls back on its own. */
export class SharedBudgets implements Budgets {
  readonly #local = new LocalBudgets();
  readonly #store: SharedStore;

  constructor(store: SharedStore) {
    this.#store = store;
  }

  take(allowances: Allowance[], windowMs: number): Promise<number> {
    const keys = allowances.map(({ key }) => `sent:${key}`);
    return this.#store
      .eval(TAKE, keys.length, ...keys, windowMs, randomUUID(), ...allowances.map(({ max }) => max))
      .then(Number, () => this.#local.take(allowances, windowMs));
  }

  async pause(key: string, ms: number): Promise<void> {
    await Promise.allSettled([this.#local.pause(key, ms), this.#store.eval(LENGTHEN_PAUSE, 1, `pause:${key}`, ms)]);
  }

  async pausedFor(key: string): Promise<number> {
    return Math.max(await this.#store.pttl(`pause:${key}`).catch(() => 0), await this.#local.pausedFor(key));
  }
}
