import type { Candle } from '@marketglass/core/bars';
import { HOUR } from '@marketglass/core/time';
import { type Cache, KEEP } from '../cache.ts';

const BLOCK_BARS = 1000;

/** A venue may mend a hole, or an empty reply may have been a passing fault, so an absence is believed only so long. */
const ABSENCE_MS = HOUR;

/** JSON has no NaN. */
type StoredCandle = [time: number, open: number, high: number, low: number, close: number, volume: number | null];

interface Block {
  candles: StoredCandle[];
  absent: number[];
  absentUntil: number;
}

export interface KnownBars {
  candles: Candle[];
  /** Open times for which the venue was asked and had no bar. */
  absent: number[];
}

const toStored = ([time, open, high, low, close, volume]: Candle): StoredCandle => {
  return [time, open, high, low, close, Number.isNaN(volume) ? null : volume];
};

const fromStored = ([time, open, high, low, close, volume]: StoredCandle): Candle => {
  return [time, open, high, low, close, volume ?? Number.NaN];
};

/** One series' final bars, kept in blocks at fixed times so that any two ranges share what they overlap. */
export class CandleStore {
  readonly #cache: Cache;
  readonly #key: string;
  readonly #blockMs: number;

  constructor(cache: Cache, seriesKey: string, barMs: number) {
    this.#cache = cache;
    this.#key = `${seriesKey} candles ${barMs}`;
    this.#blockMs = barMs * BLOCK_BARS;
  }

  /** What is known of the blocks that the range touches. */
  async read(start: number, end: number): Promise<KnownBars> {
    const first = this.#indexOf(start);
    const length = this.#indexOf(end - 1) - first + 1;
    const blocks = await Promise.all(Array.from({ length }, (_, offset) => this.#block(first + offset)));
    return {
      candles: blocks.flatMap((block) => block.candles.map(fromStored)),
      absent: blocks.flatMap((block) => block.absent),
    };
  }

  async add({ candles, absent }: KnownBars): Promise<void> {
    const additions = new Map<number, KnownBars>();
    const additionAt = (time: number) => {
      const addition = additions.get(this.#indexOf(time)) ?? { candles: [], absent: [] };
      additions.set(this.#indexOf(time), addition);
      return addition;
    };
    for (const candle of candles) additionAt(candle[0]).candles.push(candle);
    for (const time of absent) additionAt(time).absent.push(time);
    await Promise.all([...additions].map(([index, addition]) => this.#extend(index, addition)));
  }

  async #extend(index: number, addition: KnownBars): Promise<void> {
    const kept = await this.#block(index);
    const byTime = new Map([...kept.candles, ...addition.candles.map(toStored)].map((candle) => [candle[0], candle]));
    const block: Block = {
      candles: [...byTime.values()],
      absent: [...new Set([...kept.absent, ...addition.absent])],
      absentUntil: kept.absent.length > 0 ? kept.absentUntil : Date.now() + ABSENCE_MS,
    };
    await this.#cache.set(`${this.#key} ${index}`, block, KEEP.forever);
  }

  async #block(index: number): Promise<Block> {
    const block = await this.#cache.get<Block>(`${this.#key} ${index}`);
    return block && block.absentUntil > Date.now()
      ? block
      : { candles: block?.candles ?? [], absent: [], absentUntil: 0 };
  }

  #indexOf(time: number): number {
    return Math.floor(time / this.#blockMs);
  }
}
