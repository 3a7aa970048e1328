import { sleep } from '@marketglass/core/call-scope';
import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import type { Timing } from '@marketglass/core/runtime';
import { DAY, epochToMs } from '@marketglass/core/time';

/** Fewer where a try is slow, or where venues punish repeats. */
const MAX_TRIES: Partial<Record<ErrorCode, number>> = { rate_limited: 2, timeout: 2 };
const DEFAULT_TRIES = 3;
const SMALLEST_EPOCH_SECONDS = 1e9;

/** The wait that a Retry-After header asks for. Venues send seconds, an HTTP date, or an epoch in seconds or ms. */
export function retryAfterMs(headers: Headers, now: number): number | undefined {
  const value = headers.get('retry-after')?.trim();
  if (!value) return undefined;
  const number = Number(value);
  // An instant is on the venue's clock, which may not be ours.
  const venueNow = Date.parse(headers.get('date') ?? '') || now;
  const instant = Number.isNaN(number) ? Date.parse(value) : epochToMs(number);
  const wait = number < SMALLEST_EPOCH_SECONDS ? number * 1000 : instant - venueNow;
  return wait > 0 ? Math.min(Math.ceil(wait), DAY) : undefined;
}

/** Repeats a read that failed for a passing reason. The throttle, not this, sits out a Retry-After. */
export async function withRetries<T>(timing: Timing, attempt: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      const mayPass =
        error instanceof CodedError && error.retryable && (error.retryAfterMs ?? 0) <= timing.longestWaitMs;
      if (!mayPass || tries >= (MAX_TRIES[error.code] ?? DEFAULT_TRIES)) throw error;
      await sleep(timing.backoffMs * 2 ** (tries - 1) * (1 + Math.random() / 2));
    }
  }
}
