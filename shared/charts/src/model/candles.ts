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
  const lastOf = (values: Values) => pick(values, groups, size, size - 1, bars);
  return {
    ...prices,
    time: pick(prices.time, groups, size, 0, bars),
    open: open && pick(open, groups, size, 0, bars),
    high: high && fold(high, groups, size, higher, Number.NEGATIVE_INFINITY),
    low: low && fold(low, groups, size, lower, Number.POSITIVE_INFINITY),
    close: lastOf(close),
    volume: volume && fold(volume, groups, size, plus, 0),
    plots: prices.plots?.map((plot) => ({ ...plot, values: lastOf(plot.values) })),
  };
}

// Every backtest joins its bars, so this works column by column and makes no object for a candle.
const higher = (most: number, value: number) => (Number.isNaN(value) ? most : Math.max(most, value));
const lower = (least: number, value: number) => (Number.isNaN(value) ? least : Math.min(least, value));
const plus = (sum: number, value: number) => sum + (value || 0);

/** The value `offset` bars into each group, or at the last bar for a group that ends sooner. */
function pick(values: Values, groups: number, size: number, offset: number, bars: number) {
  const picked = new Float64Array(groups);
  for (let group = 0; group < groups; group++) {
    picked[group] = valueAt(values, Math.min(bars - 1, group * size + offset));
  }
  return picked;
}

function fold(values: Values, groups: number, size: number, add: typeof plus, empty: number) {
  const folded = new Float64Array(groups).fill(empty);
  for (let bar = 0; bar < values.length; bar++) {
    const group = Math.floor(bar / size);
    folded[group] = add(folded[group] ?? empty, valueAt(values, bar));
  }
  return folded;
}
