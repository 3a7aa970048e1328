import type { Bars } from '@marketglass/core/bars';
import { columnOf, computeIndicator, type Indicator, indicatorId } from '../../indicators/indicator.ts';
import type { SeriesCache, SeriesKey } from '../../strategy/series-cache.ts';
import type { SeriesOperand } from '../operand.ts';
import { Line } from './comparer.ts';

/** One market's series, each computed once and kept while there is room. */
export class Lines {
  readonly #bars: Bars;
  readonly #market: number;
  readonly #columns = new Map<string, Line>();
  /** Rules never change an indicator, so its key is worked out once. */
  readonly #keys = new WeakMap<Indicator, SeriesKey>();
  readonly #indicators: SeriesCache<Line[]>;

  constructor(bars: Bars, market: number, cache: SeriesCache<Line[]>) {
    this.#bars = bars;
    this.#market = market;
    this.#indicators = cache;
  }

  /** A line stays valid while one more is asked for, since the cache has room for any two. */
  of(operand: SeriesOperand, indicators: readonly Indicator[]): Line {
    if (typeof operand === 'string') {
      const line = this.#columns.get(operand) ?? new Line(columnOf(this.#bars, operand));
      this.#columns.set(operand, line);
      return line;
    }
    const indicator = indicators[operand.indicator]!;
    const key = this.#keys.get(indicator) ?? this.#makeKey(indicator);
    const fields = this.#indicators.get(key) ?? this.#add(key, indicator);
    return fields[operand.field]!;
  }

  #makeKey(indicator: Indicator): SeriesKey {
    const key = this.#indicators.keyOf(indicatorId(indicator) + this.#market);
    this.#keys.set(indicator, key);
    return key;
  }

  #add(key: SeriesKey, indicator: Indicator): Line[] {
    const series = computeIndicator(indicator, this.#bars);
    const fields = series.map((values) => new Line(values));
    this.#indicators.set(key, fields, series);
    return fields;
  }
}
