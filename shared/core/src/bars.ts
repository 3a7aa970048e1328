/** Candles as columns, oldest first, with unique open times in epoch milliseconds. */
export interface Bars {
  time: Float64Array;
  open: Float64Array;
  high: Float64Array;
  low: Float64Array;
  close: Float64Array;
  /** In the base coin, or in shares. NaN where the source has no volume. */
  volume: Float64Array;
  /** In the quote coin. Left out, or NaN, where the source does not give it. */
  quoteVolume?: Float64Array;
  /** What a buyer pays, where the source gives it. The other prices are then the bid, and never above these. */
  ask?: Prices;
}

export type Prices = Pick<Bars, 'open' | 'high' | 'low' | 'close'>;

export function mapPrices({ open, high, low, close }: Prices, change: (prices: Float64Array) => Float64Array): Prices {
  return { open: change(open), high: change(high), low: change(low), close: change(close) };
}

/** One candle. `time` is its open, in epoch milliseconds. */
export type Candle = [
  time: number,
  open: number,
  high: number,
  low: number,
  close: number,
  volume: number,
  quoteVolume?: number | undefined,
];

export function toBars(candles: readonly Candle[]): Bars {
  // `Float64Array.from` goes through an iterator, and takes many times as long.
  function column(index: number): Float64Array {
    const values = new Float64Array(candles.length);
    for (let bar = 0; bar < values.length; bar++) values[bar] = candles[bar]?.[index] ?? Number.NaN;
    return values;
  }
  const bars = {
    time: column(0),
    open: column(1),
    high: column(2),
    low: column(3),
    close: column(4),
    volume: column(5),
  };
  return candles.some((candle) => candle[6] !== undefined) ? { ...bars, quoteVolume: column(6) } : bars;
}

/** A view of the bars from `from` to before `to`. */
export function sliceBars(bars: Bars, from: number, to: number): Bars {
  const cut = (column: Float64Array) => column.subarray(from, to);
  return {
    time: cut(bars.time),
    ...mapPrices(bars, cut),
    volume: cut(bars.volume),
    ...(bars.quoteVolume && { quoteVolume: cut(bars.quoteVolume) }),
    ...(bars.ask && { ask: mapPrices(bars.ask, cut) }),
  };
}

/** Stands in for a bar's mean traded price, which turns one volume into the other and lies between its low and high. */
export const typicalPrice = (high: number, low: number, close: number) => (high + low + close) / 3;

/** The source's own quote volume where it gives one, and else an estimate from the volume. */
export function quoteVolumesOf({ high, low, close, volume, quoteVolume }: Bars): Float64Array {
  return volume.map((amount, bar) => {
    const given = quoteVolume?.[bar] ?? Number.NaN;
    return Number.isNaN(given) ? amount * typicalPrice(high[bar] ?? 0, low[bar] ?? 0, close[bar] ?? 0) : given;
  });
}

/**
 * The first bar from `from` on that does not open `step` after the one before it, or the count of bars. Nearly all do,
 * so checks of the times skip along with this one loop, and a fresh process has only it to optimize.
 */
export function nextBreak(time: Float64Array, from: number, step: number): number {
  let bar = from;
  while (bar < time.length && (time[bar] ?? 0) - (time[bar - 1] ?? 0) === step) bar++;
  return bar;
}
