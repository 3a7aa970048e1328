export interface Tick {
  key: string;
  time: number;
  price: number;
  /** With a bar's close: all that was traded since it opened. */
  range?: { since: number; low: number; high: number } | undefined;
  /** A live price that is not known to come from an open market, such as the last close repeated on a holiday. */
  isIdle?: boolean;
}

/** Every price from now to `until`, in time order. */
export interface Ahead {
  until: number;
  ticks: [time: number, key: string, price: number][];
}

/** A run's clock and prices, real or replayed. */
export interface PriceSource {
  readonly mode: 'live' | 'replay';
  /** Said in every result of the run. */
  readonly warnings: Set<string>;
  /** False once prices that the run wanted could not all be had. */
  complete: boolean;
  now(): number;
  /** Hands over the first prices. A failure that ends the run later on goes to `onFailure`. */
  start(onTick: (tick: Tick) => void, onFailure: (error: unknown) => void): Promise<void>;
  keys(): string[];
  /** Begins to follow a key. Throws a `CodedError` that says why it cannot. */
  follow(key: string): Promise<void>;
  /**
   * Lets `ms` pass, or with none until the next price. False when the data ends first.
   * A replay answers without a promise, which is much of its speed.
   */
  wait(ms: number | undefined, wake: AbortSignal): boolean | Promise<boolean>;
  /** For a replay: about `count` of the next prices. */
  ahead?(count: number): Ahead;
  /** Whether an order could be filled at the key's last price, which is never so once a close has followed it. */
  isTrading(key: string): boolean | Promise<boolean>;
  /** Why the key's last price may no longer hold. */
  staleness(key: string): string | undefined;
  close(): void;
}
