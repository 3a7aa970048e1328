import type { Bars } from '@marketglass/core/bars';
import { overDefined, type Series, undefinedSeries } from './series.ts';

/** A queue holds the bars that can still become the window's extreme, so the period does not affect the cost. */
const rollingExtreme = (sign: 1 | -1) =>
  overDefined((input, period, output) => {
    const queue = new Int32Array(input.length);
    let head = 0;
    let tail = 0;
    for (let bar = 0; bar < input.length; bar++) {
      while (tail > head && sign * input[queue[tail - 1]!]! <= sign * input[bar]!) tail--;
      queue[tail++] = bar;
      if (queue[head]! <= bar - period) head++;
      if (bar >= period - 1) output[bar] = input[queue[head]!]!;
    }
  });

export const highest = rollingExtreme(1);
export const lowest = rollingExtreme(-1);

/** The population standard deviation. It sums distances from a recent value, since squares of prices lose digits. */
export const deviation = overDefined((input, period, output) => {
  let anchor = 0;
  let total = 0;
  let squares = 0;
  let equal = 0;
  for (let bar = 0; bar < input.length; bar++) {
    equal = bar > 0 && input[bar] === input[bar - 1] ? equal + 1 : 1;
    const first = bar - period + 1;
    if (first < 0) continue;
    if (first % period === 0) {
      anchor = input[bar]!;
      total = squares = 0;
      for (let earlier = first; earlier < bar; earlier++) {
        const distance = input[earlier]! - anchor;
        total += distance;
        squares += distance * distance;
      }
    } else {
      const arriving = input[bar]! - anchor;
      const leaving = input[first - 1]! - anchor;
      total += arriving - leaving;
      squares += arriving * arriving - leaving * leaving;
    }
    const mean = total / period;
    output[bar] = equal >= period ? 0 : Math.sqrt(Math.max(0, squares / period - mean * mean));
  }
});

/** The first bar has no true range, since no close comes before it. */
export function trueRange({ high, low, close }: Bars): Series {
  const output = undefinedSeries(close.length);
  for (let bar = 1; bar < close.length; bar++) {
    output[bar] = Math.max(high[bar]!, close[bar - 1]!) - Math.min(low[bar]!, close[bar - 1]!);
  }
  return output;
}
