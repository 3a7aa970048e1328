import { sleep } from '@marketglass/core/call-scope';
import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import type { Timing } from '@marketglass/core/runtime';
import { DAY, epochToMs } from '@marketglass/core/time';

/** A timeout gets fewer tries because each is slow, and a rate limit because venues punish repeats. */
const MAX_TRIES: Partial<Record<ErrorCode, number>> = { rate_limited: 2, timeout: 2 };
const DEFAULT_TRIES = 3;
const MIN_EPOCH_SECONDS = 1e9;

/** The wait that a Retry-After header asks for. Venues send seconds, an HTTP date, or an epoch in seconds or ms. */
export function retryAfterMs(headers: Headers, now: number): number | undefined {
  const value = headers.get('retry-after')?.trim();
  if (!value) return undefined;
  const number = Number(value);
  // An instant is on the venue's clock, which may not be ours.
  const venueNow = Date.parse(headers.get('date') ?? '') || now;
  const instant = Number.isNaN(number) ? Date.parse(value) : epochToMs(number);
  const wait = number < MIN_EPOCH_SECONDS ? number * 1000 : instant - venueNow;
  return wait > 0 ? Math.min(Math.ceil(wait), DAY) : undefined;
}

/** Repeats a read after a temporary failure. The throttle waits for any Retry-After. */
export async function withRetries<T>(timing: Timing, attempt: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      const canRetry =
        error instanceof CodedError && error.retryable && (error.retryAfterMs ?? 0) <= timing.longestWaitMs;
      if (!canRetry || tries >= (MAX_TRIES[error.code] ?? DEFAULT_TRIES)) throw error;
      await sleep(timing.backoffMs * 2 ** (tries - 1) * (1 + Math.random() / 2));
    }
  }
}
