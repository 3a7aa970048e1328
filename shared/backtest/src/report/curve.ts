import { DAY } from '@marketglass/core/time';
import { firstFrom } from '../simulation/study.ts';

/** Closing values, bar by bar. */
export interface Curve {
  time: Float64Array;
  equity: Float64Array;
  /** What the starting balance would be worth if it had bought at the first close and held. */
  benchmark: Float64Array;
  drawdownPct: Float64Array;
}

export function drawdownsOf(equity: Float64Array, start: number): Float64Array {
  let peak = start;
  return equity.map((value) => {
    peak = Math.max(peak, value);
    return 100 * (1 - value / peak);
  });
}

/** The longest time from a peak to its recovery, or to the end. */
export function longestDrawdownDays({ time, drawdownPct }: Curve, barMs: number): number {
  let peakTime = time[0]! - barMs;
  let longest = 0;
  for (let bar = 0; bar < time.length; bar++) {
    if (drawdownPct[bar]! > 0 || drawdownPct[bar - 1]! > 0) longest = Math.max(longest, time[bar]! - peakTime);
    if (drawdownPct[bar] === 0) peakTime = time[bar]!;
  }
  return longest / DAY;
}

function extremes(values: Float64Array, from: number, to: number): [lowest: number, highest: number] {
  let lowest = from;
  let highest = from;
  for (let bar = from; bar < to; bar++) {
    if (values[bar]! < values[lowest]!) lowest = bar;
    if (values[bar]! > values[highest]!) highest = bar;
  }
  return [lowest, highest];
}

function keptBars({ equity, drawdownPct }: Curve, most: number): number[] {
  const { length } = equity;
  if (length <= most) return [...equity.keys()];
  const [, trough] = extremes(drawdownPct, 0, length);
  const [, peak] = extremes(equity, 0, trough);
  const kept = new Set([0, peak, trough, length - 1]);
  const stretches = Math.floor((most - 4) / 2);
  const edge = (stretch: number) => Math.floor((stretch * length) / stretches);
  for (let stretch = 0; stretch < stretches; stretch++) {
    for (const bar of extremes(equity, edge(stretch), edge(stretch + 1))) kept.add(bar);
  }
  return [...kept].sort((a, b) => a - b);
}

/** At most `most` points: both ends, the deepest drawdown, and the high and the low of each stretch. */
export function thin(curve: Curve, most: number): Curve {
  const bars = keptBars(curve, most);
  const pick = (values: Float64Array) => Float64Array.from(bars, (bar) => values[bar]!);
  const { time, equity, benchmark, drawdownPct } = curve;
  return { time: pick(time), equity: pick(equity), benchmark: pick(benchmark), drawdownPct: pick(drawdownPct) };
}

/** The change in equity over each calendar month that has bars, in the zone `zoneMs` east of UTC. */
export function monthlyPnl({ time, equity }: Curve, start: number, zoneMs: number) {
  const months = [];
  for (let bar = 0, before = start; bar < time.length; ) {
    const date = new Date(time[bar]! + zoneMs);
    bar = Math.max(bar + 1, firstFrom(time, Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1) - zoneMs));
    const after = equity[bar - 1]!;
    const return_pct = before > 0 ? 100 * (after / before - 1) : null;
    months.push({ month: date.toISOString().slice(0, 7), pnl: after - before, return_pct });
    before = after;
  }
  return months;
}
