import { CodedError } from '@marketglass/core/errors';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { type Limit, WINDOW_SECONDS } from './policy.ts';

const counterId = ({ counter, window }: Limit) => `${counter}/${window}`;

/** Counts each caller's calls. */
export class CallLimits {
  readonly #counters = new Map<string, RateLimiterMemory>();

  /** A refused call is handed back to every counter, so that retrying too soon costs nothing. */
  async count(tool: string, caller: string, limits: Limit[]): Promise<void> {
    const counters = [...new Set(limits.map((limit) => this.#counter(limit)))];
    const counts = await Promise.all(counters.map((counter) => counter.consume(caller)));
    const breaches = limits.flatMap((limit) => {
      const count = counts[counters.indexOf(this.#counter(limit))];
      return count && count.consumedPoints > limit.max ? [{ limit, waitMs: count.msBeforeNext }] : [];
    });
    const [longest] = breaches.sort((a, b) => b.waitMs - a.waitMs);
    if (!longest) return;
    await Promise.all(counters.map((counter) => counter.reward(caller)));
    const { limit, waitMs } = longest;
    const rule = `${tool} is limited to ${limit.max} calls per ${limit.window}`;
    throw new CodedError('rate_limited', `${rule}. Try again in ${Math.ceil(waitMs / 1000)} s.`, {
      retryAfterMs: waitMs,
    });
  }

  #counter(limit: Limit): RateLimiterMemory {
    // Tools that share a counter may each set their own maximum, so it only counts.
    const counter =
      this.#counters.get(counterId(limit)) ??
      new RateLimiterMemory({ points: Number.MAX_SAFE_INTEGER, duration: WINDOW_SECONDS[limit.window] });
    this.#counters.set(counterId(limit), counter);
    return counter;
  }
}
