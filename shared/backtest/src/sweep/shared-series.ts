import type { Study } from '../simulation/study.ts';
import type { SeriesGroup, SeriesStore } from '../strategy/strategy.ts';

/** Past these limits, each thread computes what it needs and keeps what it has room for. */
const MAX_BYTES = 256e6;
const MAX_SLOTS = 20_000;

// The states of a slot.
const EMPTY = 0;
const CLAIMED = 1;
const READY = 2;

/** Where the threads of one sweep keep series for each other, so that each is computed once. */
export interface SharedSeries {
  /** One for each market and group of series. */
  slots: Map<string, { index: number; offset: number; count: number }>;
  states: Int32Array;
  memory: SharedArrayBuffer;
}

const slotKey = (market: number, id: string) => `${market} ${id}`;

/** Makes room for as many of the groups as fit. `allocate` gives at least that many bytes, which need not be zero. */
export function reserveSeries(
  groups: Iterable<SeriesGroup>,
  study: Study,
  allocate: (bytes: number) => SharedArrayBuffer,
): SharedSeries {
  const slots: SharedSeries['slots'] = new Map();
  const bytesPerSeries = study.markets.reduce((total, { bars }) => total + bars.close.byteLength, 0);
  let offset = 0;
  for (const { id, count } of groups) {
    if (offset + count * bytesPerSeries > MAX_BYTES || slots.size >= MAX_SLOTS) break;
    for (const [market, { bars }] of study.markets.entries()) {
      const key = slotKey(market, id);
      if (slots.has(key)) continue;
      slots.set(key, { index: slots.size, offset, count });
      offset += count * bars.close.byteLength;
    }
  }
  const states = new Int32Array(new SharedArrayBuffer(4 * slots.size));
  return { slots, states, memory: allocate(offset) };
}

/** The first thread to need a group computes it, and any other waits for that. */
export function storeOf({ slots, states, memory }: SharedSeries, study: Study): SeriesStore {
  return (market, id, compute) => {
    const slot = slots.get(slotKey(market, id));
    if (!slot) return undefined;
    const bars = study.markets[market]!.bars.time.length;
    const view = (place: number) => new Float64Array(memory, slot.offset + 8 * bars * place, bars);
    if (Atomics.compareExchange(states, slot.index, EMPTY, CLAIMED) === EMPTY) {
      for (const [place, values] of compute().entries()) view(place).set(values);
      Atomics.store(states, slot.index, READY);
      Atomics.notify(states, slot.index);
    }
    while (Atomics.load(states, slot.index) !== READY) Atomics.wait(states, slot.index, CLAIMED);
    return Array.from({ length: slot.count }, (_, place) => view(place));
  };
}
