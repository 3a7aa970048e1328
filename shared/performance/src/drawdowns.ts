import type { EquityCurve } from './curve.ts';

/** How far each equity lies below the highest before it, as a positive percent. `start` is the first peak. */
export function drawdownsOf(equity: ArrayLike<number>, start: number): Float64Array {
  const depths = new Float64Array(equity.length);
  let peak = start;
  for (let point = 0; point < depths.length; point++) {
    const value = equity[point]!;
    if (value > peak) peak = value;
    depths[point] = 100 * (1 - value / peak);
  }
  return depths;
}

/** A fall from a peak, up to the first point that is back at that peak. */
export interface Drawdown {
  depthPct: number;
  peakTime: number;
  peakEquity: number;
  troughTime: number;
  troughEquity: number;
  /** Null if the curve ends first. */
  recoveryTime: number | null;
  /** From the peak to the recovery, or to the curve's end. */
  durationMs: number;
}

/** Every drawdown of a curve, in order of time. The starting equity is the first peak. */
export function drawdownEpisodes({ time, equity, start, barMs }: EquityCurve): Drawdown[] {
  const episodes = [];
  let peakEquity = start;
  for (let point = 0; point < time.length; point++) {
    if (equity[point]! >= peakEquity) {
      peakEquity = equity[point]!;
      continue;
    }
    const peakTime = time[Math.max(0, point - 1)]!;
    // The starting equity stands at the first bar's open, which is a bar before its close.
    const leadMs = point === 0 ? barMs : 0;
    let trough = point;
    for (; point < time.length && equity[point]! < peakEquity; point++) {
      if (equity[point]! < equity[trough]!) trough = point;
    }
    const troughEquity = equity[trough]!;
    const recoveryTime = time[point] ?? null;
    episodes.push({
      depthPct: 100 * (1 - troughEquity / peakEquity),
      peakTime,
      peakEquity,
      troughTime: time[trough]!,
      troughEquity,
      recoveryTime,
      durationMs: (recoveryTime ?? time.at(-1)!) - peakTime + leadMs,
    });
    peakEquity = equity[point] ?? peakEquity;
  }
  return episodes;
}
