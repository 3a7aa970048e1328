export interface Allowance {
  key: string;
  max: number;
}

/** The record of recent venue requests and of waits that venues have asked for. */
export interface Budgets {
  /** Counts one request against every allowance and gives 0, or counts none and gives the milliseconds to wait. */
  take(allowances: Allowance[], windowMs: number): Promise<number>;
  pause(key: string, ms: number): Promise<void>;
  /** Milliseconds left of the pause; 0 when there is none. */
  pausedFor(key: string): Promise<number>;
}

/** A sliding window: fixed ones would let twice the limit through around their edges. */
export class LocalBudgets implements Budgets {
  readonly #sentAt = new Map<string, number[]>();
  readonly #pausedUntil = new Map<string, number>();

  async take(allowances: Allowance[], windowMs: number): Promise<number> {
    const now = performance.now();
    const waits = allowances.map(({ key, max }) => (this.#sentAt.get(key)?.at(-max) ?? -Infinity) + windowMs - now);
    const wait = Math.max(0, ...waits);
    if (wait > 0) return Math.ceil(wait);
    for (const { key, max } of allowances) this.#sentAt.set(key, [...(this.#sentAt.get(key) ?? []), now].slice(-max));
    return 0;
  }

  async pause(key: string, ms: number): Promise<void> {
    this.#pausedUntil.set(key, Math.max(this.#pausedUntil.get(key) ?? 0, performance.now() + ms));
  }

  async pausedFor(key: string): Promise<number> {
    return Math.max(0, Math.ceil((this.#pausedUntil.get(key) ?? 0) - performance.now()));
  }
}
