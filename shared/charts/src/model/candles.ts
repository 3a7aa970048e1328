import type { Prices, Values } from '../figure.ts';

export interface Candle {
  open: number;
  high: number;
  low: number;
  close: number;
  volume: number;
}

const valueAt = (values: Values | undefined, bar: number) => values?.[bar] ?? Number.NaN;

export const hasCandles = ({ open, high, low }: Prices) => Boolean(open && high && low);

/** The bars from `from` to before `to` as one candle, with their true high and low. */
export function joinedCandle(prices: Prices, from: number, to: number): Candle {
  const { close, open = close, high = close, low = close, volume } = prices;
  const candle = {
    open: valueAt(open, from),
    high: Number.NEGATIVE_INFINITY,
    low: Number.POSITIVE_INFINITY,
    close: valueAt(close, to - 1),
    volume: 0,
  };
  for (let bar = from; bar < to; bar++) {
    if (valueAt(high, bar) > candle.high) candle.high = valueAt(high, bar);
    if (valueAt(low, bar) < candle.low) candle.low = valueAt(low, bar);
    candle.volume += valueAt(volume, bar) || 0;
  }
  return candle;
}

export const isWhole = ({ open, high, low, close }: Candle) => [open, high, low, close].every(Number.isFinite);

/** Each run of `size` bars as one. A plot keeps the value that it had at the run's close. */
export function joinBars(prices: Prices, size: number): Prices {
  if (size <= 1) return prices;
  const bars = prices.time.length;
  const endOf = (group: number) => Math.min(bars, (group + 1) * size);
  const candles = Array.from({ length: Math.ceil(bars / size) }, (_, group) =>
    joinedCandle(prices, group * size, endOf(group)),
  );
  const column = (read: (candle: Candle, group: number) => number) => new Float64Array(candles.map(read));
  return {
    ...prices,
    time: column((_, group) => valueAt(prices.time, group * size)),
    open: prices.open && column(({ open }) => open),
    high: prices.high && column(({ high }) => high),
    low: prices.low && column(({ low }) => low),
    close: column(({ close }) => close),
    volume: prices.volume && column(({ volume }) => volume),
    plots: prices.plots?.map((plot) => ({
      ...plot,
      values: column((_, group) => valueAt(plot.values, endOf(group) - 1)),
    })),
  };
}
