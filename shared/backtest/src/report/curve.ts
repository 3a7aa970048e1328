/** Closing values, bar by bar. */
export interface Curve {
  time: Float64Array;
  equity: Float64Array;
  /** What the starting balance would be worth if it had bought at the first close and held. */
  benchmark: Float64Array;
  drawdownPct: Float64Array;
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

function keptBars({ equity, drawdownPct }: Curve, maxPoints: number): number[] {
  const { length } = equity;
  if (length <= maxPoints) return [...equity.keys()];
  const [, trough] = extremes(drawdownPct, 0, length);
  const [, peak] = extremes(equity, 0, trough);
  const kept = new Set([0, peak, trough, length - 1]);
  const stretches = Math.floor((maxPoints - 4) / 2);
  const edge = (stretch: number) => Math.floor((stretch * length) / stretches);
  for (let stretch = 0; stretch < stretches; stretch++) {
    for (const bar of extremes(equity, edge(stretch), edge(stretch + 1))) kept.add(bar);
  }
  return [...kept].sort((a, b) => a - b);
}

/** Keeps at most `maxPoints` points: both ends, the deepest drawdown, and the high and the low of each stretch. */
export function thin(curve: Curve, maxPoints: number): Curve {
  const bars = keptBars(curve, maxPoints);
  const pick = (values: Float64Array) => Float64Array.from(bars, (bar) => values[bar]!);
  const { time, equity, benchmark, drawdownPct } = curve;
  return { time: pick(time), equity: pick(equity), benchmark: pick(benchmark), drawdownPct: pick(drawdownPct) };
}
