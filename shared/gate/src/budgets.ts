export interface Allowance {
  key: string;
  /** The most weight that may be sent in any span of `windowMs`. */
  max: number;
  windowMs: number;
  /** What the request at hand counts for. A whole number from 1 to `max`. */
  weight: number;
}

/** The record of recent venue requests and of waits that venues have asked for. */
export interface Budgets {
  /** Counts one request against every allowance and gives 0, or counts none and gives the milliseconds to wait. */
  take(allowances: Allowance[]): Promise<number>;
  pause(key: string, ms: number): Promise<void>;
  /** Milliseconds left of the pause; 0 when there is none. */
  pausedFor(key: string): Promise<number>;
}

/** A sliding window: fixed ones would let twice the limit through around their edges. */
export class LocalBudgets implements Budgets {
  /** For each key, one time for each unit of weight sent, oldest first. */
  readonly #sentAt = new Map<string, number[]>();
  readonly #pausedUntil = new Map<string, number>();

  async take(allowances: Allowance[]): Promise<number> {
    const now = performance.now();
    const waits = allowances.map(({ key, max, windowMs, weight }) => {
      const lastToExpire = this.#sentAt.get(key)?.at(weight - max - 1) ?? -Infinity;
      return lastToExpire + windowMs - now;
    });
    const wait = Math.max(0, ...waits);
    if (wait > 0) return Math.ceil(wait);
    for (const { key, max, weight } of allowances) {
      const sentAt = (this.#sentAt.get(key) ?? []).concat(Array(weight).fill(now));
      this.#sentAt.set(key, sentAt.slice(-max));
    }
    return 0;
  }

  async pause(key: string, ms: number): Promise<void> {
    this.#pausedUntil.set(key, Math.max(this.#pausedUntil.get(key) ?? 0, performance.now() + ms));
  }

  async pausedFor(key: string): Promise<number> {
    return Math.max(0, Math.ceil((this.#pausedUntil.get(key) ?? 0) - performance.now()));
  }
}
