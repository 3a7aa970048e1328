import { DAY } from '@marketglass/core/time';
import type { Timeframe } from '@marketglass/core/timeframe';
import type { TradingCalendar } from '../model/candles.ts';

const WEEK = 7 * DAY;
const FIRST_MONDAY = 4 * DAY;

/** The instants at which a timeframe's bars open. Weeks start on Monday, months on the first. */
export class Grid {
  readonly timeframe: Timeframe;
  readonly #calendar: TradingCalendar | undefined;
  readonly #origin: number;

  constructor(timeframe: Timeframe, calendar?: TradingCalendar) {
    const isWeekly = !timeframe.months && timeframe.ms % WEEK === 0;
    this.timeframe = timeframe;
    this.#calendar = calendar;
    this.#origin = (calendar?.offsetMs(timeframe) ?? 0) + (isWeekly ? FIRST_MONDAY : 0);
  }

  /** The open of the bar that holds `time`, or of the one `bars` later. */
  floor(time: number, bars = 0): number {
    const { ms, months } = this.timeframe;
    const index = this.#indexOf(time) + bars;
    return this.#origin + (months ? Date.UTC(1970, index * months) : index * ms);
  }

  ceil(time: number): number {
    return this.floor(time - 1, 1);
  }

  /** The open of the first bar that has not closed. A bar closes early when its market does. */
  firstUnclosed(now: number): number {
    const next = this.floor(now, 1);
    return this.#calendar?.tradesIn(now, next) === false ? next : this.floor(now);
  }

  /** The opens, from `start` to before `end`, of the bars in which the market trades. */
  *opens(start: number, end: number): Generator<number> {
    for (let open = this.ceil(start); open < end; open = this.floor(open, 1)) {
      if (this.#trades(open)) yield open;
    }
  }

  count(start: number, end: number): number {
    if (!this.#calendar) return Math.max(0, this.#indexOf(end - 1) - this.#indexOf(start - 1));
    let bars = 0;
    for (const _ of this.opens(start, end)) bars++;
    return bars;
  }

  /** The start of the `bars` trading bars that open before `end`. */
  back(end: number, bars: number): number {
    let open = this.ceil(end);
    for (let left = bars; left > 0 && open > 0; left -= Number(this.#trades(open))) open = this.floor(open, -1);
    return open;
  }

  /** The end of the `bars` trading bars that open from `start` on, or `end` if that comes first. */
  forward(start: number, bars: number, end: number): number {
    let left = bars;
    for (const open of this.opens(start, end)) {
      if (left-- === 0) return open;
    }
    return end;
  }

  #trades(open: number): boolean {
    return this.#calendar?.tradesIn(open, this.floor(open, 1)) ?? true;
  }

  #indexOf(time: number): number {
    const { ms, months } = this.timeframe;
    if (!months) return Math.floor((time - this.#origin) / ms);
    const date = new Date(time - this.#origin);
    return Math.floor(((date.getUTCFullYear() - 1970) * 12 + date.getUTCMonth()) / months);
  }
}
