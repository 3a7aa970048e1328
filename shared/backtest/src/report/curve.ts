/** Closing values, bar by bar. */
export interface Curve {
  time: Float64Array;
  equity: Float64Array;
  /** What the starting balance would be worth if it had bought at the first close and held. */
  benchmark: Float64Array;
  drawdownPct: Float64Array;
}

function lowestBar(values: Float64Array, from: number, to: number): number {
  const stretch = values.subarray(from, to);
  let lowest = Infinity;
  for (let at = 0; at < stretch.length; at++) if (stretch[at]! < lowest) lowest = stretch[at]!;
  return from + Math.max(0, stretch.indexOf(lowest));
}

function highestBar(values: Float64Array, from: number, to: number): number {
  const stretch = values.subarray(from, to);
  let highest = -Infinity;
  for (let at = 0; at < stretch.length; at++) if (stretch[at]! > highest) highest = stretch[at]!;
  return from + Math.max(0, stretch.indexOf(highest));
}

function keptBars({ equity, drawdownPct }: Curve, maxPoints: number): Int32Array {
  const { length } = equity;
  if (length <= maxPoints) return Int32Array.from(equity.keys());
  const trough = highestBar(drawdownPct, 0, length);
  const peak = highestBar(equity, 0, trough);
  const kept = new Set([0, peak, trough, length - 1]);
  const stretches = Math.floor((maxPoints - 4) / 2);
  const edge = (stretch: number) => Math.floor((stretch * length) / stretches);
  for (let stretch = 0; stretch < stretches; stretch++) {
    const from = edge(stretch);
    const to = edge(stretch + 1);
    kept.add(lowestBar(equity, from, to)).add(highestBar(equity, from, to));
  }
  return Int32Array.from(kept).sort();
}

/** Keeps at most `maxPoints` points: both ends, the deepest drawdown, and the high and the low of each stretch. */
export function thin(curve: Curve, maxPoints: number): Curve {
  const bars = keptBars(curve, maxPoints);
  const pick = (values: Float64Array) => new Float64Array(bars).map((bar) => values[bar]!);
  const { time, equity, benchmark, drawdownPct } = curve;
  return { time: pick(time), equity: pick(equity), benchmark: pick(benchmark), drawdownPct: pick(drawdownPct) };
}
