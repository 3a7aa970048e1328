import { type Bars, type Candle, toBars } from '@marketglass/core/bars';
import { CodedError, invalidInput } from '@marketglass/core/errors';
import { DAY, isoTime, MINUTE } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import { Grid } from '@marketglass/markets/candles/grid';
import type { CandleRange } from '@marketglass/markets/model/candles';
import type { AdjustArguments } from '@marketglass/tools/backtest/data/adjust';
import { type BlinkxAccount, istMidnight, sessionOn } from '@marketglass/venue-blinkx';
import { LRUCache } from 'lru-cache';
import { LIMITS } from '../limits.ts';
import { adjustForReplay } from './adjust-replay.ts';
import { candleEnd, firstFrom } from './played-prices.ts';
import { seriesOfBars } from './price-series.ts';
import { Replay } from './replay.ts';
import type { DayPrices } from './source.ts';
import { fetchCandles } from './venue-candles.ts';

/** A strategy asks for its history again at every step, so this many bars beyond the clock are fetched with it. */
const BARS_AHEAD = 20_000;
/** The market is never shut for longer. */
const LONGEST_CLOSURE = 7 * DAY;

const spanOf = ({ start, end }: CandleRange) => `from ${isoTime(start)} to ${isoTime(end)}`;

/** A replay of the venue's candles. A key that the code computes as it runs is fetched on first use. */
class HistoricalReplay extends Replay {
  readonly #venue: BlinkxAccount;
  readonly #range: CandleRange;
  readonly #adjustment: AdjustArguments;
  /** Each key's bars as BlinkX gave them, and as they are played. */
  readonly #bars = new Map<string, { written: Bars; adjusted: Bars }>();
  readonly #histories = new LRUCache<string, { start: number; end: number; candles: Candle[] }>({
    maxSize: LIMITS.replayPrices,
    sizeCalculation: ({ candles }) => candles.length + 1,
  });

  constructor(venue: BlinkxAccount, range: CandleRange, adjustment: AdjustArguments, start: number | undefined) {
    super(start, Math.min(range.end, venue.candles.now()));
    this.#venue = venue;
    this.#range = range;
    this.#adjustment = adjustment;
  }

  async load(keys: string[]): Promise<void> {
    const barMs = this.#range.timeframe.ms;
    const fetched = [];
    for (const key of keys) {
      const candles = await fetchCandles(this.#venue, key, this.#range, this);
      if (candles.length === 0)
        throw new CodedError('not_found', `BlinkX has no candles of ${key} ${spanOf(this.#range)}.`);
      fetched.push({ key, bars: toBars(candles), barMs });
    }
    const allAdjusted = adjustForReplay(this, fetched, this.#adjustment);
    for (const [index, { key, bars: written }] of fetched.entries()) {
      const adjusted = allAdjusted[index] ?? written;
      this.add(key, seriesOfBars(adjusted, barMs));
      this.#bars.set(key, { written, adjusted });
    }
  }

  override async follow(key: string): Promise<void> {
    if (this.#bars.has(key)) return;
    await this.load([key]);
    await this.catchUp();
  }

  override async history(key: string, { timeframe, start, end }: CandleRange): Promise<Candle[]> {
    const now = this.now();
    const until = Math.min(end, now);
    if (start >= until) return [];
    const name = `${key} ${timeframe.ms}`;
    let kept = this.#histories.get(name);
    if (!kept || start < kept.start || until > kept.end) {
      const ahead = end < now - timeframe.ms ? until : Math.min(this.#range.end, now + BARS_AHEAD * timeframe.ms);
      const range = { timeframe, start, end: Math.max(until, ahead) };
      kept = { ...range, candles: await fetchCandles(this.#venue, key, range, this) };
      this.#histories.set(name, kept);
    }
    const { candles } = kept;
    const indexOf = (time: number) => firstFrom((bar) => candles[bar]?.[0], candles.length, time);
    return candles
      .slice(indexOf(start), indexOf(until))
      .filter(([open]) => candleEnd(key, open, timeframe.ms) <= now)
      .map((candle) => this.#adjustLikeReplay(key, candle));
  }

  override async days(keys: string[]): Promise<DayPrices[]> {
    const days = await super.days(keys);
    const whole: DayPrices[] = [];
    for (const [index, key] of keys.entries()) whole.push(await this.#withEarlierPrices(key, days[index] ?? {}));
    return whole;
  }

  /** On the replay's first day, the last close and any prices before its start have to be fetched. */
  async #withEarlierPrices(key: string, day: DayPrices): Promise<DayPrices> {
    const start = this.#bars.get(key)?.written.time[0];
    if (start === undefined || !day.open || day.previousClose) return day;
    const midnight = istMidnight(start);
    const before = await this.history(key, {
      timeframe: timeframeOf(DAY),
      start: midnight - LONGEST_CLOSURE,
      end: midnight,
    });
    const morning = await this.history(key, {
      timeframe: timeframeOf(MINUTE),
      start: sessionOn(start).open,
      end: start,
    });
    return {
      open: morning[0]?.[1] ?? day.open,
      high: Math.max(day.high ?? 0, ...morning.map((candle) => candle[2])),
      low: Math.min(day.low ?? Infinity, ...morning.map((candle) => candle[3])),
      volume: morning.reduce((total, candle) => total + candle[5], day.volume ?? 0),
      previousClose: before.at(-1)?.[4],
    };
  }

  /** Scales a candle as the replay's prices of that day were scaled for splits, or as its first ones were. */
  #adjustLikeReplay(key: string, candle: Candle): Candle {
    const bars = this.#bars.get(key);
    if (!bars || bars.adjusted === bars.written) return candle;
    const { written, adjusted } = bars;
    const [time, open, high, low, close, volume] = candle;
    const bar = firstFrom((index) => written.time[index], written.time.length - 1, istMidnight(time));
    const factor = (adjusted.close[bar] ?? 1) / (written.close[bar] ?? 1);
    return [time, open * factor, high * factor, low * factor, close * factor, volume / factor];
  }
}

export async function historicalReplay(
  venue: BlinkxAccount,
  range: CandleRange,
  namedKeys: string[],
  adjustment: AdjustArguments,
): Promise<Replay> {
  venue.requireKeys();
  const source = venue.candles;
  // The reply shows the venue's clock, at which the replay must stop.
  await (namedKeys[0] ? source.findMarket(namedKeys[0]) : venue.syncClock());
  const [firstOpen] = new Grid(range.timeframe, source.calendar).opens(range.start, Math.min(range.end, source.now()));
  if (firstOpen === undefined) throw invalidInput(`The market has no ${range.timeframe.name} bar ${spanOf(range)}.`);
  const start = namedKeys.length > 0 ? undefined : Math.max(firstOpen, sessionOn(firstOpen).open);
  const replay = new HistoricalReplay(venue, range, adjustment, start);
  await replay.load(namedKeys.slice(0, LIMITS.instruments + 1));
  return replay;
}
