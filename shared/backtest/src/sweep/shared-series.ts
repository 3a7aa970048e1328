import { fieldsOf, type Indicator, indicatorId } from '../indicators/indicator.ts';
import type { IndicatorSource } from '../rules/signals/lines.ts';
import { type Axis, type Grid, indicatorOf, strategyAt, usedIndicators } from './grid.ts';
import type { Sweep } from './sweep.ts';

/** Past this, each thread computes what it needs and keeps what it has room for. */
const MAX_BYTES = 256e6;
const MAX_SLOTS = 20_000;

const [EMPTY, CLAIMED, READY] = [0, 1, 2];

/** Where the threads of one sweep keep indicators for each other, so that each is computed once. */
export interface SharedIndicators {
  /** By market and indicator id. */
  slots: Map<string, { index: number; offset: number; fields: number }>;
  states: Int32Array;
  memory: SharedArrayBuffer;
}

function* combinationsAlong([axis, ...others]: Axis[]): Generator<number> {
  if (!axis) return yield 0;
  for (const rest of combinationsAlong(others)) {
    for (const place of axis.values.keys()) yield rest + place * axis.stride;
  }
}

/** Those that more than one combination needs. The ones that change most often come first, as they gain most. */
function* reusedIndicators(grid: Grid): Generator<Indicator> {
  const families = [...usedIndicators(grid)].map((position) => {
    const axes = grid.axes.filter((axis) => indicatorOf(axis) === position);
    const variants = axes.reduce((product, { values }) => product * values.length, 1);
    return { position, axes, variants, stride: Math.min(grid.combinations, ...axes.map(({ stride }) => stride)) };
  });
  for (const { position, axes, variants } of families.sort((a, b) => a.stride - b.stride)) {
    if (variants === grid.combinations) continue;
    for (const combination of combinationsAlong(axes)) yield strategyAt(grid, combination).indicators[position]!;
  }
}

/** `allocate` gives at least that many bytes, which need not be clear. */
export function shareIndicators({ grid, study }: Sweep, allocate: (bytes: number) => SharedArrayBuffer) {
  const slots: SharedIndicators['slots'] = new Map();
  const bytesAField = study.markets.reduce((total, { bars }) => total + bars.close.byteLength, 0);
  let offset = 0;
  for (const indicator of reusedIndicators(grid)) {
    const fields = fieldsOf(indicator).length;
    if (offset + fields * bytesAField > MAX_BYTES || slots.size >= MAX_SLOTS) break;
    for (const [market, { bars }] of study.markets.entries()) {
      const key = `${market} ${indicatorId(indicator)}`;
      if (slots.has(key)) continue;
      slots.set(key, { index: slots.size, offset, fields });
      offset += fields * bars.close.byteLength;
    }
  }
  const states = new Int32Array(new SharedArrayBuffer(4 * slots.size));
  return { slots, states, memory: allocate(offset) } satisfies SharedIndicators;
}

/** The first thread to need an indicator computes it, and any other waits for that. */
export function sharedSource(
  { slots, states, memory }: SharedIndicators,
  market: number,
  bars: number,
): IndicatorSource {
  return (id, compute) => {
    const slot = slots.get(`${market} ${id}`);
    if (!slot) return undefined;
    const view = (field: number) => new Float64Array(memory, slot.offset + 8 * bars * field, bars);
    if (Atomics.compareExchange(states, slot.index, EMPTY, CLAIMED) === EMPTY) {
      for (const [field, values] of compute().entries()) view(field).set(values);
      Atomics.store(states, slot.index, READY);
      Atomics.notify(states, slot.index);
    }
    while (Atomics.load(states, slot.index) !== READY) Atomics.wait(states, slot.index, CLAIMED);
    return Array.from({ length: slot.fields }, (_, field) => view(field));
  };
}
