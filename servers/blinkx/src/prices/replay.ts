import { CodedError } from '@marketglass/core/errors';
import { MINUTE } from '@marketglass/core/time';
import { isSameSession, sessionOn } from '@marketglass/venue-blinkx';
import { LIMITS } from '../limits.ts';
import type { Ahead, PriceSource, Tick } from './source.ts';
import type { Tape } from './tape.ts';

interface Track {
  key: string;
  tape: Tape;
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
  /** Gets a tape that the replay did not start with. */
  fetchTape: ((key: string) => Promise<Tape>) | undefined;
  #tracks: Track[] = [];
  #now: number | undefined;
  #end: number;
  #isOver = false;
  #onTick: (tick: Tick) => void = () => {};

  /** Without `start`, the clock starts at the first price. Until there is a tape, it may run to `end`. */
  constructor(start?: number, end = -Infinity) {
    this.#now = start;
    this.#end = end;
  }

  add(key: string, tape: Tape): void {
    const prices = this.#tracks.reduce((total, track) => total + track.tape.length, tape.length);
    if (this.#tracks.length >= LIMITS.instruments || prices > LIMITS.replayPrices) {
      const limits = `${LIMITS.instruments} instruments and ${LIMITS.replayPrices} prices, two to a candle`;
      throw new CodedError('limit_exceeded', `A replay takes at most ${limits}. Use a shorter span or longer bars.`);
    }
    this.#tracks.push({ key, tape, next: 0 });
    this.#end = Math.max(...this.#tracks.map((track) => track.tape.timeAt(track.tape.length - 1)));
  }

  now(): number {
    return this.#now ?? this.#nextTime();
  }

  async start(onTick: (tick: Tick) => void): Promise<void> {
    this.#onTick = onTick;
    this.#playTo(this.now());
  }

  keys(): string[] {
    return this.#tracks.map(({ key }) => key);
  }

  async follow(key: string): Promise<void> {
    if (this.keys().includes(key)) return;
    if (!this.fetchTape) {
      const advice = 'Add its series, or tie a series that is named by symbol to this key in symbols.';
      throw new CodedError(
        'not_found',
        `The replay has no prices for ${key}, only for ${this.keys().slice(0, 10).join(', ')}. ${advice}`,
      );
    }
    this.add(key, await this.fetchTape(key));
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

  ahead(count: number): Ahead {
    const each = Math.ceil(count / this.#tracks.length);
    const until = Math.min(this.#end, ...this.#tracks.map(({ tape, next }) => tape.timeAt(next + each) - 1));
    const ticks: Ahead['ticks'] = [];
    for (const { key, tape, next } of this.#tracks) {
      for (let index = next; tape.timeAt(index) <= until; index++)
        ticks.push([tape.timeAt(index), key, tape.tickAt(index).price]);
    }
    return { until, ticks: ticks.sort(([a], [b]) => a - b) };
  }

  isTrading(key: string): boolean {
    const track = this.#trackOf(key);
    if (!track || track.next === 0 || this.staleness(key)) return false;
    const now = this.now();
    const pricedAt = track.tape.timeAt(track.next - 1);
    if (isSameSession(pricedAt, now)) return true;
    const { close } = sessionOn(pricedAt);
    const hasClosedSince = pricedAt <= close && close <= now;
    return !hasClosedSince && track.tape.timeAt(track.next) - pricedAt <= MAX_OFF_HOURS_STEP;
  }

  staleness(key: string): string | undefined {
    const track = this.#trackOf(key);
    if (!track || track.next < track.tape.length) return undefined;
    const endsEarly = Math.min(this.now(), this.#end) - track.tape.timeAt(track.next - 1) > MAX_END_SPREAD;
    return endsEarly
      ? `The prices of ${key} end before the others. No later order in it fills, and it is valued at its last price.`
      : undefined;
  }

  /** Lets go of the tapes, as finished runs are kept. */
  close(): void {
    this.#now = this.now();
    this.#tracks = [];
  }

  #trackOf(key: string): Track | undefined {
    return this.#tracks.find((track) => track.key === key);
  }

  #nextTime(): number {
    return Math.min(...this.#tracks.map(({ tape, next }) => tape.timeAt(next)));
  }

  /** Track by track, since no order depends on two instruments. */
  #playTo(time: number): void {
    this.#now = time;
    for (const track of this.#tracks) {
      while (track.tape.timeAt(track.next) <= time)
        this.#onTick({ key: track.key, ...track.tape.tickAt(track.next++) });
    }
  }
}
