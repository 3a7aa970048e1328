import { CodedError } from '@marketglass/core/errors';
import type { RedisConnection } from '@marketglass/store/redis-connection';
import { RateLimiterMemory, RateLimiterRedis } from 'rate-limiter-flexible';
import type { ToolEntry } from '../manifest.ts';
import { type Limit, WINDOW_SECONDS } from './policy.ts';

type Counter = RateLimiterMemory | RateLimiterRedis;

/** Counts each caller's calls to one server, in memory or in Redis. */
class CallLimits {
  readonly #counters = new Map<string, Counter>();
  readonly #server: string;
  readonly #redis: RedisConnection | undefined;

  constructor(server: string, redis?: RedisConnection) {
    this.#server = server;
    this.#redis = redis;
  }

  /** A refused call is taken off every counter again, so that retrying too soon costs nothing. */
  async count(tool: string, caller: string, limits: Limit[]): Promise<void> {
    const counters = [...new Set(limits.map((limit) => this.#counter(limit)))];
    const counts = await Promise.all(counters.map((counter) => counter.consume(caller)));
    const breaches = limits.flatMap((limit) => {
      const count = counts[counters.indexOf(this.#counter(limit))];
      return count && count.consumedPoints > limit.max ? [{ limit, waitMs: count.msBeforeNext }] : [];
    });
    const [longest] = breaches.sort((a, b) => b.waitMs - a.waitMs);
    if (!longest) return;
    await Promise.allSettled(counters.map((counter) => counter.reward(caller)));
    const { limit, waitMs } = longest;
    const rule = `${tool} is limited to ${limit.max} calls per ${limit.window}`;
    throw new CodedError('rate_limited', `${rule}. Try again in ${Math.ceil(waitMs / 1000)} s.`, {
      retryAfterMs: waitMs,
    });
  }

  #counter({ counter: name, window }: Limit): Counter {
    const keyPrefix = `calls:${this.#server}:${window}:${encodeURIComponent(name)}`;
    // Tools that share a counter may each set their own maximum, so it only counts.
    const options = { keyPrefix, points: Number.MAX_SAFE_INTEGER, duration: WINDOW_SECONDS[window] };
    const counter =
      this.#counters.get(keyPrefix) ??
      (this.#redis ? new RateLimiterRedis({ ...options, storeClient: this.#redis }) : new RateLimiterMemory(options));
    this.#counters.set(keyPrefix, counter);
    return counter;
  }
}

/** Counts calls in Redis if it is set. While Redis is down, reads are counted locally and execute tools are refused. */
export function limitEnforcer(server: string, redis: RedisConnection | undefined) {
  const local = new CallLimits(server);
  const shared = redis && new CallLimits(server, redis);
  return async (tool: ToolEntry, caller: string, limits: Limit[]): Promise<void> => {
    if (!shared) return local.count(tool.name, caller, limits);
    try {
      await (limits.length > 0 ? shared.count(tool.name, caller, limits) : redis.ping());
    } catch (error) {
      if (error instanceof CodedError) throw error;
      if (tool.risk === 'read') return local.count(tool.name, caller, limits);
      const reason = 'Redis, which holds the shared limits, is out of reach. Read tools still work; try again shortly.';
      throw new CodedError('policy_denied', `${tool.name} is refused: ${reason}`, { retryable: true });
    }
  };
}
