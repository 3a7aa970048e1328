import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Candle } from '@marketglass/core/bars';
import { CodedError } from '@marketglass/core/errors';
import { isoTime, MINUTE } from '@marketglass/core/time';
import type { CandleRange } from '@marketglass/markets/model/candles';
import { istMidnight, sessionOn } from '@marketglass/venue-blinkx';
import { LIMITS } from '../limits.ts';
import { PlayedPrices } from './played-prices.ts';
import type { PriceSeries } from './price-series.ts';
import { closeOfKey, isSameSession } from './sessions.ts';
import type { DayPrices, PriceSource, Tick } from './source.ts';

/** Outside the usual hours, prices at most this far apart show a market that keeps other hours. */
const MAX_OFF_HOURS_STEP = 60 * MINUTE;
/** Series that cover the same span seldom end on the same second. */
const MAX_END_SPREAD = MINUTE;
/** A long sleep gives way to the server's other work after this many prices, which take a few milliseconds. */
const PRICES_PER_TURN = 2000;

/** Prices on a virtual clock, which moves only while the strategy waits. */
export class Replay implements PriceSource {
  readonly mode = 'replay';
  readonly warnings = new Set<string>();
  complete = true;
  #cursors: PlayedPrices[] = [];
  #now: number | undefined;
  #end: number;
  #isOver = false;
  #onTick: (tick: Tick) => void = () => {};

  /** Without `start`, the clock starts at the first price. Until a series is added, it may run to `end`. */
  constructor(start?: number, end = -Infinity) {
    this.#now = start;
    this.#end = end;
  }

  /** The bars before `firstBar` are not played, and serve as history. */
  add(key: string, series: PriceSeries, firstBar = 0): void {
    const cursors = [...this.#cursors, new PlayedPrices(key, series, firstBar)];
    const prices = cursors.reduce((total, cursor) => total + cursor.series.length - cursor.first, 0);
    if (cursors.length > LIMITS.instruments || prices > LIMITS.replayPrices) {
      const limits = `${LIMITS.instruments} instruments and ${LIMITS.replayPrices} prices, two to a candle`;
      throw new CodedError('limit_exceeded', `A replay takes at most ${limits}. Use a shorter span or longer bars.`);
    }
    this.#cursors = cursors;
    this.#end = Math.max(...cursors.map((cursor) => cursor.series.timeAt(cursor.series.length - 1)));
  }

  now(): number {
    return this.#now ?? this.#nextTime();
  }

  async start(onTick: (tick: Tick) => void): Promise<void> {
    this.#onTick = onTick;
    await this.catchUp();
  }

  keys(): string[] {
    return this.#cursors.map(({ key }) => key);
  }

  async follow(key: string): Promise<void> {
    this.#cursorOf(key);
  }

  wait(ms: number | undefined, wake: AbortSignal): boolean | Promise<boolean> {
    const until = ms === undefined ? this.#nextTime() : this.now() + ms;
    const hasEnded = until > this.#end;
    // Past the end the clock still moves, for `finally` blocks that sleep.
    const isCleaningUp = this.#isOver && Number.isFinite(until);
    const target = hasEnded && !isCleaningUp ? Math.max(this.now(), this.#end) : until;
    this.#isOver = hasEnded;
    return this.#playOneTurn(target) ? !hasEnded : this.#playTo(target, wake).then(() => !hasEnded);
  }

  async history(key: string, range: CandleRange): Promise<Candle[]> {
    const cursor = this.#cursorOf(key);
    const [begins = 0] = cursor.series.bars.time;
    const lacksStart = range.start < istMidnight(begins) || Math.max(range.start, sessionOn(begins).open) < begins;
    if (lacksStart) {
      this.warnings.add(`historical_data asked for ${key} from before its prices begin, at ${isoTime(begins)}.`);
    }
    return cursor.candles(range, this.now());
  }

  async days(keys: string[]): Promise<DayPrices[]> {
    return keys.map((key) => this.#cursorOf(key).day());
  }

  isTrading(key: string): boolean {
    const { series, next, nextTime, first } = this.#cursorOf(key);
    if (next === first || this.staleWarning(key)) return false;
    const now = this.now();
    const pricedAt = series.timeAt(next - 1);
    const close = series.isDaily ? sessionOn(pricedAt).close : closeOfKey(key, pricedAt);
    if (pricedAt <= close && close <= now) return false;
    return isSameSession(key, pricedAt, now) || nextTime - pricedAt <= MAX_OFF_HOURS_STEP;
  }

  staleWarning(key: string): string | undefined {
    const cursor = this.#cursors.find((candidate) => candidate.key === key);
    if (!cursor || cursor.next < cursor.series.length) return undefined;
    const endsEarly = Math.min(this.now(), this.#end) - cursor.series.timeAt(cursor.next - 1) > MAX_END_SPREAD;
    return endsEarly
      ? `The prices of ${key} end before the others. No later order in it fills, and it is valued at its last price.`
      : undefined;
  }

  /** Ends a wait that is under way, and frees the prices. */
  close(): void {
    this.#now = this.now();
    this.#cursors = [];
  }

  /** Plays the prices up to now of a series that has just been added. */
  protected catchUp(): Promise<void> {
    return this.#playTo(this.now());
  }

  #cursorOf(key: string): PlayedPrices {
    const cursor = this.#cursors.find((candidate) => candidate.key === key);
    if (cursor) return cursor;
    const problem = `The replay has no prices for ${key}, only for ${this.keys().slice(0, 10).join(', ')}.`;
    const advice = 'Add its series, or tie a series that is named by symbol to this key in symbols.';
    throw new CodedError('not_found', `${problem} ${advice}`);
  }

  #nextTime(): number {
    let time = Infinity;
    for (const { nextTime } of this.#cursors) time = Math.min(time, nextTime);
    return time;
  }

  async #playTo(time: number, wake?: AbortSignal): Promise<void> {
    do await nextTurn();
    while (!wake?.aborted && !this.#playOneTurn(time));
  }

  /** Plays all the series in time order, since they share one account. Returns whether it reached `target`. */
  #playOneTurn(target: number): boolean {
    let played = 0;
    for (let time = this.#nextTime(); time <= target; time = this.#nextTime()) {
      this.#now = Math.max(time, this.#now ?? time);
      for (const cursor of this.#cursors) {
        while (cursor.nextTime === time) {
          if (++played > PRICES_PER_TURN) return false;
          const tick = cursor.series.tickAt(cursor.next++, cursor.key);
          cursor.nextTime = cursor.series.timeAt(cursor.next);
          this.#onTick(tick);
        }
      }
    }
    this.#now = target;
    return true;
  }
}
