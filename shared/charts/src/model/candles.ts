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
  const groups = Math.ceil(bars / size);
  const { open, high, low, close, volume } = prices;
  const { highs, lows, volumes } = extremesOf(prices, groups, size);
  const lastOf = (values: Values) => pick(values, groups, size, size - 1, bars);
  return {
    ...prices,
    time: pick(prices.time, groups, size, 0, bars),
    open: open && pick(open, groups, size, 0, bars),
    high: high && highs,
    low: low && lows,
    close: lastOf(close),
    volume: volume && volumes,
    plots: prices.plots?.map((plot) => ({ ...plot, values: lastOf(plot.values) })),
  };
}

// Every backtest joins its bars, often before V8 has optimized anything. So these loops make no call and no object.

/** The value `offset` bars into each group, or at the last bar for a group that ends sooner. */
function pick(values: Values, groups: number, size: number, offset: number, bars: number) {
  const picked = new Float64Array(groups);
  let group = 0;
  for (let bar = offset; bar < bars; bar += size) picked[group++] = values[bar] ?? Number.NaN;
  if (group < groups) picked[group] = valueAt(values, bars - 1);
  return picked;
}

/** Each group's highest high, lowest low and total volume. A gap adds nothing. */
function extremesOf({ time, high = [], low = [], volume = [] }: Prices, groups: number, size: number) {
  const highs = new Float64Array(groups);
  const lows = new Float64Array(groups);
  const volumes = new Float64Array(groups);
  for (let group = 0, bar = 0; group < groups; group++) {
    let highest = Number.NEGATIVE_INFINITY;
    let lowest = Number.POSITIVE_INFINITY;
    let total = 0;
    for (const end = bar + size; bar < end && bar < time.length; bar++) {
      const barHigh = high[bar] ?? highest;
      const barLow = low[bar] ?? lowest;
      if (barHigh > highest) highest = barHigh;
      if (barLow < lowest) lowest = barLow;
      total += volume[bar] || 0;
    }
    highs[group] = highest;
    lows[group] = lowest;
    volumes[group] = total;
  }
  return { highs, lows, volumes };
}
