import { SECOND } from '@marketglass/core/time';

/** A smaller difference between two clocks may be only the request's travel time. */
const MIN_DRIFT_MS = SECOND;

/** The time by which one key's requests are signed. It is this machine's until the venue refuses that. */
export class SigningClock {
  readonly #venue: string;
  #offsetMs = 0;
  #lastNonce = 0;

  constructor(venue: string) {
    this.#venue = venue;
  }

  now(): number {
    return Date.now() + this.#offsetMs;
  }

  /** The time in milliseconds, raised where needed so that parallel requests never share a nonce. */
  nextNonce(): number {
    this.#lastNonce = Math.max(this.#lastNonce + 1, this.now());
    return this.#lastNonce;
  }

  /** Moves to a clock that is `offsetMs` ahead of this machine's. */
  follow(offsetMs: number): void {
    // Moving the clock restarts the nonces, so requests that were refused together must move it only once.
    if (Math.abs(offsetMs - this.#offsetMs) < MIN_DRIFT_MS) return;
    this.#offsetMs = offsetMs;
    this.#lastNonce = 0;
  }

  describeDrift(): string {
    const seconds = (Math.abs(this.#offsetMs) / SECOND).toFixed(1);
    return `This machine's clock is ${seconds} s ${this.#offsetMs > 0 ? 'behind' : 'ahead of'} ${this.#venue}'s`;
  }

  /** Tells the user, while requests are signed by the venue's clock, that this machine's is wrong. */
  get warnings(): string[] {
    if (Math.abs(this.#offsetMs) < MIN_DRIFT_MS) return [];
    return [`${this.describeDrift()}, so requests are signed by ${this.#venue}'s. Turn on automatic time (NTP).`];
  }
}
