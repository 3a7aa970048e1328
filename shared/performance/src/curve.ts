/** Values over time, in rising order of time. */
export interface Series {
  time: Float64Array;
  value: Float64Array;
}

/** An account's equity over time, and what it started from. */
export interface EquityCurve {
  time: Float64Array;
  equity: Float64Array;
  /** The equity before the first point. */
  start: number;
  /** Where each point is a bar's close under the bar's opening time, the bar's length. It is 0 where points are instants. */
  barMs: number;
}

/** The last value at or before each of `times`, or the first value where there is none yet. */
export function valuesAt({ time, value }: Series, times: Float64Array): Float64Array {
  let point = 0;
  return times.map((wanted) => {
    while (point + 1 < time.length && time[point + 1]! <= wanted) point++;
    return value[point]!;
  });
}

/** The points of a series that `isKept` accepts. */
export function filterSeries({ time, value }: Series, isKept: (point: number) => boolean): Series {
  return { time: time.filter((_, point) => isKept(point)), value: value.filter((_, point) => isKept(point)) };
}
