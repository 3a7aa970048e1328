/** One rate window, as it applies to one request. */
export interface Allowance {
  key: string;
  /** The most weight that may be sent in any span of `windowMs`. */
  max: number;
  windowMs: number;
  /** What the request counts for: a whole number, at most `max`. */
  weight: number;
  /** The part of `max` that this request must leave for others. */
  spare: number;
}

/** The record of recent venue requests and of waits that venues have asked for. */
export interface Budgets {
  /** If the request fits in every allowance, counts it and returns 0. Otherwise returns the milliseconds to wait. */
  take(allowances: Allowance[]): Promise<number>;
  pause(key: string, ms: number): Promise<void>;
  /** Milliseconds left of the pause; 0 when there is none. */
  pausedFor(key: string): Promise<number>;
}

/** Counts in sliding windows, because fixed windows let twice the limit through around their edges. */
export class LocalBudgets implements Budgets {
  /** For each key, one time for each unit of weight sent, oldest first. */
  readonly #sentAt = new Map<string, number[]>();
  readonly #pausedUntil = new Map<string, number>();

  async take(allowances: Allowance[]): Promise<number> {
    const now = performance.now();
    const waits = allowances.map(({ key, max, windowMs, weight, spare }) => {
      // The request fits once this unit of weight, and all before it, have left the window.
      const lastToExpire = this.#sentAt.get(key)?.at(weight + spare - max - 1) ?? -Infinity;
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
