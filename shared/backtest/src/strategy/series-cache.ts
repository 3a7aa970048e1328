import { LRUCache } from 'lru-cache';
import { recycleSeries } from '../indicators/series-memory.ts';
import type { Study } from '../simulation/study.ts';

/** What all the runs on one thread may keep between them. */
const THREAD_BYTES = 12e6;
const MAX_BYTES = 400e6;
/** How many series of a study must fit: a usual axis of a sweep, or the two indicators of one condition. */
const SERIES_TO_FIT = { sweep: 30, single: 14 };
const BYTES_AROUND_A_SERIES = 1000;

/** A series' id after its cache's prefix, since caches may share their entries. */
export type SeriesKey = string & { isSeriesKey: true };

interface Entry {
  value: unknown;
  arrays: readonly Float64Array[];
}

const newEntries = (maxSize: number) =>
  new LRUCache<string, Entry>({ maxSize, dispose: ({ arrays }) => arrays.forEach(recycleSeries) });

const threadEntries = newEntries(THREAD_BYTES);
let caches = 0;

/**
 * The series of one sweep or backtest, each kept while there is room. Caches share the thread's room, so that memory
 * stays flat however many calls take turns, but never each other's series. A long study has room of its own.
 */
export class SeriesCache<Value> {
  readonly seriesToFit: number;
  readonly #prefix = `${caches++} `;
  readonly #entries: LRUCache<string, Entry>;

  constructor({ markets }: Study, use: keyof typeof SERIES_TO_FIT) {
    const bytesPerSeries = markets.reduce((total, { bars }) => total + bars.close.byteLength, 0);
    this.seriesToFit = SERIES_TO_FIT[use];
    const wanted = this.seriesToFit * bytesPerSeries;
    this.#entries = wanted <= THREAD_BYTES ? threadEntries : newEntries(Math.min(wanted, MAX_BYTES));
  }

  /** Making a key takes longer than finding its value, so a caller in a hot loop keeps it. */
  keyOf(id: string): SeriesKey {
    return (this.#prefix + id) as SeriesKey;
  }

  get(key: SeriesKey): Value | undefined {
    return this.#entries.get(key)?.value as Value | undefined;
  }

  /** `arrays` are the value's memory. Making room recycles that of the least recently used values, on any cache. */
  set(key: SeriesKey, value: Value, arrays: readonly Float64Array[]): void {
    const size = arrays.reduce((total, { buffer }) => total + buffer.byteLength + BYTES_AROUND_A_SERIES, 0);
    this.#entries.set(key, { value, arrays }, { size });
  }
}
