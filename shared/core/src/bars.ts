/** Candles as columns, oldest first, with unique open times in epoch milliseconds. */
export interface Bars {
  time: Float64Array;
  open: Float64Array;
  high: Float64Array;
  low: Float64Array;
  close: Float64Array;
  /** NaN where the source has no volume. */
  volume: Float64Array;
}

/** One candle. `time` is its open, in epoch milliseconds. */
export type Candle = [time: number, open: number, high: number, low: number, close: number, volume: number];

export function toBars(candles: readonly Candle[]): Bars {
  const column = (index: 0 | 1 | 2 | 3 | 4 | 5) => Float64Array.from(candles, (candle) => candle[index]);
  return { time: column(0), open: column(1), high: column(2), low: column(3), close: column(4), volume: column(5) };
}

/** A view of the bars from `from` to before `to`. */
export function sliceBars({ time, open, high, low, close, volume }: Bars, from: number, to: number): Bars {
  const cut = (column: Float64Array) => column.subarray(from, to);
  return { time: cut(time), open: cut(open), high: cut(high), low: cut(low), close: cut(close), volume: cut(volume) };
}
