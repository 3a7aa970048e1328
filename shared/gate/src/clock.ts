import { CodedError } from '@marketglass/core/errors';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { SECOND } from '@marketglass/core/time';
import type { Answer } from './client.ts';

/** A venue's time, learnt from the Date header of its replies. Until one has come, it is this machine's. */
export class VenueClock {
  #offsetMs = 0;

  now(): number {
    return this.timeAt(Date.now());
  }

  /** What the venue's clock read when this machine's read `machineTime`. */
  timeAt(machineTime: number): number {
    return machineTime + this.#offsetMs;
  }

  /** Takes in a reply to a request that was under way between two readings of this machine's clock. */
  observe(headers: Headers, sentAt: number, receivedAt: number): void {
    const stamp = Date.parse(headers.get('date') ?? '');
    if (Number.isNaN(stamp)) return;
    // The stamp is cut to the second, and a cache on the way may have kept it for the reply's age.
    const ageMs = (Number(headers.get('age')) || 0) * SECOND;
    const least = stamp - receivedAt;
    const most = stamp + ageMs + SECOND - sentAt;
    // This machine's clock is finer than the stamp, so it stands while it fits. Otherwise err on the early side,
    // where no forming bar is taken for a closed one.
    this.#offsetMs = [0, this.#offsetMs].find((offset) => offset >= least && offset <= most) ?? least;
  }

  /** For a venue that has told its time outright. */
  follow(offsetMs: number): void {
    this.#offsetMs = offsetMs;
  }
}

const clocksOf = perRuntime(() => new Map<string, VenueClock>());

/** `venue` is the `name` of its APIs, which all share one clock. */
export function clockOf(runtime: Runtime, venue: string): VenueClock {
  const clocks = clocksOf(runtime);
  const clock = clocks.get(venue) ?? new VenueClock();
  clocks.set(venue, clock);
  return clock;
}

/** How far the time that a venue told is ahead of this machine's clock. */
export function offsetOf({ data, asOf, receivedAt = asOf }: Answer<number>): number {
  return Math.round(data - receivedAt);
}

/** The finding of a `doctor` check of this machine's clock against the time that a venue told. */
export function describeClock({ data, ...answer }: Answer<number | undefined>, toleranceMs: number): string {
  if (data === undefined) return 'not compared, since the venue did not give its time';
  const offset = offsetOf({ data, ...answer });
  const finding = `${(Math.abs(offset) / SECOND).toFixed(1)} s ${offset < 0 ? 'ahead of' : 'behind'} the venue`;
  if (Math.abs(offset) <= toleranceMs) return finding;
  throw new CodedError('not_configured', `This machine's clock is ${finding}. Turn on automatic time (NTP).`);
}
