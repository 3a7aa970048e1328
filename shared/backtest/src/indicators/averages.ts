import { blend, overDefined, type Series } from './series.ts';

// Running sums keep rounding noise from the values that have left them. Over a window of equal values that noise would
// make a price cross its own average, so each average notices such a window and gives its value exactly.

export const sma = overDefined((input, period, output) => {
  const { length } = input;
  let total = 0;
  let lastChange = 0;
  for (let bar = 0; bar < period - 1; bar++) {
    if (input[bar] !== input[lastChange]) lastChange = bar;
    total += input[bar]!;
  }
  let previous = +input[lastChange]!;
  for (let bar = period - 1, first = 0; bar < length; bar++, first++) {
    const value = input[bar]!;
    if (value !== previous) lastChange = bar;
    previous = value;
    total += value;
    output[bar] = lastChange <= first ? value : total / period;
    total -= input[first]!;
  }
});

export const ema = overDefined((input, period, output) => {
  const weight = 2 / (period + 1);
  let average = sma(input.subarray(0, period), period)[period - 1]!;
  output[period - 1] = average;
  for (let bar = period; bar < input.length; bar++) {
    average = period === 1 ? input[bar]! : average + (input[bar]! - average) * weight;
    output[bar] = average;
  }
});

/** The error of a weighted running sum compounds, so it is summed afresh this often. */
const RESUM_BARS = 1024;

export const wma = overDefined((input, period, output) => {
  const weights = (period * (period + 1)) / 2;
  let weighted = 0;
  let total = 0;
  let equal = 0;
  for (let bar = 0; bar < input.length; bar++) {
    const value = input[bar]!;
    equal = bar > 0 && value === input[bar - 1] ? equal + 1 : 1;
    const first = bar - period + 1;
    if (first < 0) continue;
    if (first % RESUM_BARS === 0) {
      weighted = total = 0;
      for (let step = 0; step < period; step++) {
        total += input[first + step]!;
        weighted += (step + 1) * input[first + step]!;
      }
    } else {
      weighted += period * value - total;
      total += value - input[first - 1]!;
    }
    output[bar] = equal >= period ? value : weighted / weights;
  }
});

export function dema(input: Series, period: number): Series {
  const once = ema(input, period);
  return blend(2, once, -1, ema(once, period));
}

export function hma(input: Series, period: number): Series {
  const spread = blend(2, wma(input, Math.floor(period / 2)), -1, wma(input, period));
  return wma(spread, Math.floor(Math.sqrt(period)));
}

/** Wilder's smoothing, started from the mean of the first `period` values. */
export const wilder = overDefined((input, period, output) => {
  let average = sma(input.subarray(0, period), period)[period - 1]!;
  output[period - 1] = average;
  for (let bar = period; bar < input.length; bar++) {
    average = (average * (period - 1) + input[bar]!) / period;
    output[bar] = average;
  }
});
