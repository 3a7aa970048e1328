import type { Candle } from '@marketglass/core/bars';
import type { CandleRange } from '@marketglass/markets/model/candles';

export interface Tick {
  key: string;
  time: number;
  price: number;
  /** What a buy pays, where supplied data gives it. `price` is then the bid. */
  ask?: number | undefined;
  /** Set on a bar's close: the range that was traded since the bar opened. */
  range?:
    | { since: number; low: number; high: number; askLow?: number | undefined; askHigh?: number | undefined }
    | undefined;
  /** The times of the bar whose close is the key's next price. Only the broker sees them, and no price is among them. */
  openCandle?: { since: number; until: number } | undefined;
  /** Set where each price stands for a day or more, so that its time of day says nothing about the market's hours. */
  isDaily?: boolean;
  /** A live price that is not known to come from an open market, such as the last close repeated on a holiday. */
  isIdle?: boolean;
}

/** An instrument's latest trading day, so far. What the prices do not show is left out. */
export interface DayPrices {
  open?: number | null | undefined;
  high?: number | null | undefined;
  low?: number | null | undefined;
  previousClose?: number | null | undefined;
  volume?: number | null | undefined;
  bid?: number | null | undefined;
  ask?: number | null | undefined;
  openInterest?: number | null | undefined;
  lowerCircuit?: number | null | undefined;
  upperCircuit?: number | null | undefined;
}

/** A run's clock and prices, real or replayed. */
export interface PriceSource {
  readonly mode: 'live' | 'replay';
  /** These are shown in every result of the run. */
  readonly warnings: Set<string>;
  /** False once the run has missed any prices that it needed. */
  complete: boolean;
  now(): number;
  /** Hands over the first prices. A failure that ends the run later on goes to `onFailure`. */
  start(onTick: (tick: Tick) => void, onFailure: (error: unknown) => void): Promise<void>;
  keys(): string[];
  /** Begins to follow a key. Throws a `CodedError` that says why it cannot. */
  follow(key: string): Promise<void>;
  /**
   * Waits `ms`, or until the next price if `ms` is undefined. Returns false if the data ends first.
   * A short wait in a replay returns no promise, which makes it much faster.
   */
  wait(ms: number | undefined, wake: AbortSignal): boolean | Promise<boolean>;
  /** The candles in a range that have closed by now. */
  history(key: string, range: CandleRange): Promise<Candle[]>;
  /** One for each of the keys, which must be followed already. */
  days(keys: string[]): Promise<DayPrices[]>;
  /** Whether an order could fill at the key's last price. It cannot if the market has closed since that price. */
  isTrading(key: string): boolean | Promise<boolean>;
  /** A warning if the key's last price is out of date. */
  staleWarning(key: string): string | undefined;
  close(): void;
}
