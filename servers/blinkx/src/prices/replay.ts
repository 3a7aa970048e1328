import { CodedError } from '@marketglass/core/errors';
import { MINUTE } from '@marketglass/core/time';
import { isSameSession, sessionOn } from '@marketglass/venue-blinkx';
import { LIMITS } from '../limits.ts';
import type { PriceSeries } from './price-series.ts';
import type { PrefetchedPrices, PriceSource, Tick } from './source.ts';

/** One key's prices, and the index of the next one to play. */
interface SeriesCursor {
  key: string;
  series: PriceSeries;
  next: number;
}

/** Outside the usual hours, prices at most this far apart show a market that keeps other hours. */
const MAX_OFF_HOURS_STEP = 60 * MINUTE;
/** Series that cover the same span seldom end on the same second. */
const MAX_END_SPREAD = MINUTE;

/** Prices on a virtual clock, which moves only while the strategy waits. */
export class Replay implements PriceSource {
  readonly mode = 'replay';
  readonly warnings = new Set<string>();
  complete = true;
  /** Fetches the prices of a key that the replay did not start with. */
  fetchSeries: ((key: string) => Promise<PriceSeries>) | undefined;
  #cursors: SeriesCursor[] = [];
  #now: number | undefined;
  #end: number;
  #isOver = false;
  #onTick: (tick: Tick) => void = () => {};

  /** Without `start`, the clock starts at the first price. Until a series is added, it may run to `end`. */
  constructor(start?: number, end = -Infinity) {
    this.#now = start;
    this.#end = end;
  }

  add(key: string, series: PriceSeries): void {
    const prices = this.#cursors.reduce((total, cursor) => total + cursor.series.length, series.length);
    if (this.#cursors.length >= LIMITS.instruments || prices > LIMITS.replayPrices) {
      const limits = `${LIMITS.instruments} instruments and ${LIMITS.replayPrices} prices, two to a candle`;
      throw new CodedError('limit_exceeded', `A replay takes at most ${limits}. Use a shorter span or longer bars.`);
    }
    this.#cursors.push({ key, series, next: 0 });
    this.#end = Math.max(...this.#cursors.map((cursor) => cursor.series.timeAt(cursor.series.length - 1)));
  }

  now(): number {
    return this.#now ?? this.#nextTime();
  }

  async start(onTick: (tick: Tick) => void): Promise<void> {
    this.#onTick = onTick;
    this.#playTo(this.now());
  }

  keys(): string[] {
    return this.#cursors.map(({ key }) => key);
  }

  async follow(key: string): Promise<void> {
    if (this.keys().includes(key)) return;
    if (!this.fetchSeries) {
      const advice = 'Add its series, or tie a series that is named by symbol to this key in symbols.';
      throw new CodedError(
        'not_found',
        `The replay has no prices for ${key}, only for ${this.keys().slice(0, 10).join(', ')}. ${advice}`,
      );
    }
    this.add(key, await this.fetchSeries(key));
    this.#playTo(this.now());
  }

  wait(ms: number | undefined): boolean {
    const until = ms === undefined ? this.#nextTime() : this.now() + ms;
    const hasEnded = until > this.#end;
    // Past the end the clock still moves, for `finally` blocks that sleep.
    const isCleaningUp = this.#isOver && Number.isFinite(until);
    this.#playTo(hasEnded && !isCleaningUp ? Math.max(this.now(), this.#end) : until);
    this.#isOver = hasEnded;
    return !hasEnded;
  }

  prefetch(count: number): PrefetchedPrices {
    const countPerKey = Math.ceil(count / this.#cursors.length);
    const until = Math.min(
      this.#end,
      ...this.#cursors.map(({ series, next }) => series.timeAt(next + countPerKey) - 1),
    );
    const ticks: PrefetchedPrices['ticks'] = [];
    for (const { key, series, next } of this.#cursors) {
      for (let index = next; series.timeAt(index) <= until; index++)
        ticks.push([series.timeAt(index), key, series.tickAt(index).price]);
    }
    return { until, ticks: ticks.sort(([a], [b]) => a - b) };
  }

  isTrading(key: string): boolean {
    const cursor = this.#cursorOf(key);
    if (!cursor || cursor.next === 0 || this.staleWarning(key)) return false;
    const now = this.now();
    const pricedAt = cursor.series.timeAt(cursor.next - 1);
    if (isSameSession(pricedAt, now)) return true;
    const { close } = sessionOn(pricedAt);
    const hasClosedSince = pricedAt <= close && close <= now;
    return !hasClosedSince && cursor.series.timeAt(cursor.next) - pricedAt <= MAX_OFF_HOURS_STEP;
  }

  staleWarning(key: string): string | undefined {
    const cursor = this.#cursorOf(key);
    if (!cursor || cursor.next < cursor.series.length) return undefined;
    const endsEarly = Math.min(this.now(), this.#end) - cursor.series.timeAt(cursor.next - 1) > MAX_END_SPREAD;
    return endsEarly
      ? `The prices of ${key} end before the others. No later order in it fills, and it is valued at its last price.`
      : undefined;
  }

  /** Frees the prices, because a finished run stays in memory. */
  close(): void {
    this.#now = this.now();
    this.#cursors = [];
  }

  #cursorOf(key: string): SeriesCursor | undefined {
    return this.#cursors.find((cursor) => cursor.key === key);
  }

  #nextTime(): number {
    return Math.min(...this.#cursors.map(({ series, next }) => series.timeAt(next)));
  }

  /** Plays one instrument after another, which is safe because no order depends on two of them. */
  #playTo(time: number): void {
    this.#now = time;
    for (const cursor of this.#cursors) {
      while (cursor.series.timeAt(cursor.next) <= time)
        this.#onTick({ key: cursor.key, ...cursor.series.tickAt(cursor.next++) });
    }
  }
}
