import type { Bars } from '@marketglass/core/bars';
import { LRUCache } from 'lru-cache';
import { columnOf, computeIndicator, type Indicator, indicatorId } from '../../indicators/indicator.ts';
import type { Series } from '../../indicators/series.ts';
import type { Operand } from '../operand.ts';
import { type Line, numberLine, seriesLine } from './line.ts';

/** Gives an indicator's fields if they are kept elsewhere, such as in memory that threads share. */
type IndicatorSource = (id: string, compute: () => Series[]) => Series[] | undefined;

interface Entry {
  fields: Series[];
  lines: Line[];
  bytes: number;
}

const MIN_KEPT = 4;

/** One market's series, each computed once and kept while there is room. */
export class Lines {
  readonly #bars: Bars;
  readonly #source: IndicatorSource | undefined;
  readonly #columns = new Map<string, Line>();
  readonly #indicators: LRUCache<string, Entry>;

  constructor(bars: Bars, maxBytes: number, source?: IndicatorSource) {
    this.#bars = bars;
    this.#source = source;
    const maxSize = Math.ceil(Math.max(maxBytes, MIN_KEPT * 2 * bars.close.byteLength));
    this.#indicators = new LRUCache({ maxSize, sizeCalculation: (entry) => entry.bytes });
  }

  of(operand: Operand, indicators: readonly Indicator[]): Line {
    if (typeof operand === 'number') return numberLine(operand);
    if (typeof operand === 'string') {
      const line = this.#columns.get(operand) ?? seriesLine(operand, columnOf(this.#bars, operand));
      this.#columns.set(operand, line);
      return line;
    }
    const { field } = operand;
    const indicator = indicators[operand.indicator]!;
    const id = indicatorId(indicator);
    const { fields, lines } = this.#indicators.get(id) ?? this.#add(id, indicator);
    lines[field] ??= seriesLine(`${id}${field}`, fields[field]!);
    return lines[field];
  }

  #add(id: string, indicator: Indicator): Entry {
    const compute = () => computeIndicator(indicator, this.#bars);
    const kept = this.#source?.(id, compute);
    const fields = kept ?? compute();
    // A line's bounds take about a quarter of the room of its values. The rest is the objects around them.
    const bytes = fields.length * (Math.ceil(this.#bars.close.byteLength * (kept ? 0.3 : 1.3)) + 2000);
    const entry = { fields, lines: [], bytes };
    this.#indicators.set(id, entry);
    return entry;
  }
}
