/** How far each equity lies below the highest before it, as a positive percent. `start` is the first peak. */
export function drawdownsOf(equity: ArrayLike<number>, start: number): Float64Array {
  let peak = start;
  return new Float64Array(equity).map((value) => {
    if (value > peak) peak = value;
    return 100 * (1 - value / peak);
  });
}

/** The longest time from a peak to its recovery, or to the curve's end. The first peak is at `startTime`. */
export function longestDrawdownMs(time: Float64Array, drawdownPct: Float64Array, startTime: number): number {
  let peakTime = startTime;
  let longest = 0;
  let wasBelowPeak = false;
  for (let bar = 0; bar < time.length; bar++) {
    const isBelowPeak = drawdownPct[bar]! > 0;
    if (isBelowPeak || wasBelowPeak) longest = Math.max(longest, time[bar]! - peakTime);
    if (!isBelowPeak) peakTime = time[bar]!;
    wasBelowPeak = isBelowPeak;
  }
  return longest;
}
