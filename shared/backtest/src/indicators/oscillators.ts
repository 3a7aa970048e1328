import type { Bars } from '@marketglass/core/bars';
import { sma } from './averages.ts';
import { highest, lowest, trueRange } from './ranges.ts';
import { overDefined, type Series, undefinedSeries } from './series.ts';

export const rsi = overDefined((input, period, output) => {
  let gain = 0;
  let loss = 0;
  for (let bar = 1; bar < input.length; bar++) {
    const change = input[bar]! - input[bar - 1]!;
    const kept = bar > period ? period - 1 : 1;
    gain = gain * kept + Math.max(change, 0);
    loss = loss * kept + Math.max(-change, 0);
    if (bar < period) continue;
    gain /= period;
    loss /= period;
    output[bar] = gain + loss === 0 ? 0 : 100 * (gain / (gain + loss));
  }
});

export const roc = overDefined((input, period, output) => {
  for (let bar = period; bar < input.length; bar++) {
    const earlier = input[bar - period]!;
    output[bar] = earlier === 0 ? 0 : (input[bar]! / earlier - 1) * 100;
  }
});

export function cci({ high, low, close }: Bars, period: number): Series {
  const typical = close.map((price, bar) => (high[bar]! + low[bar]! + price) / 3);
  const means = sma(typical, period);
  const output = undefinedSeries(close.length);
  for (let bar = period - 1; bar < close.length; bar++) {
    const mean = means[bar]!;
    let distances = 0;
    for (let earlier = bar - period + 1; earlier <= bar; earlier++) distances += Math.abs(typical[earlier]! - mean);
    output[bar] = distances === 0 ? 0 : (typical[bar]! - mean) / (0.015 * (distances / period));
  }
  return output;
}

export function adx(bars: Bars, period: number): Series {
  const { high, low } = bars;
  const ranges = trueRange(bars);
  const output = undefinedSeries(high.length);
  const firstBar = 2 * period - 1;
  let plus = 0;
  let minus = 0;
  let range = 0;
  let average = 0;
  for (let bar = 1; bar < high.length; bar++) {
    const up = high[bar]! - high[bar - 1]!;
    const down = low[bar - 1]! - low[bar]!;
    if (bar >= period) {
      plus -= plus / period;
      minus -= minus / period;
      range -= range / period;
    }
    if (up > 0 && up > down) plus += up;
    if (down > 0 && down > up) minus += down;
    range += ranges[bar]!;
    if (bar < period) continue;
    // With no movement there is no direction, and the average stays as it is.
    if (range > 0 && plus + minus > 0) {
      const direction = 100 * (Math.abs(plus - minus) / (plus + minus));
      average = bar > firstBar ? (average * (period - 1) + direction) / period : average + direction / period;
    }
    if (bar >= firstBar) output[bar] = average;
  }
  return output;
}

/** Where the close stands in the range of the last `period` bars, from 0 to 100. */
export function rawStochastic({ high, low, close }: Bars, period: number): Series {
  const tops = highest(high, period);
  const output = lowest(low, period);
  for (let bar = period - 1; bar < close.length; bar++) {
    const bottom = output[bar]!;
    output[bar] = tops[bar] === bottom ? 0 : 100 * ((close[bar]! - bottom) / (tops[bar]! - bottom));
  }
  return output;
}
