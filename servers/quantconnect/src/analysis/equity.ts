import type { Series } from '@marketglass/performance/curve';
import { returnBetween } from '@marketglass/performance/figures';
import type { Point } from '@marketglass/venue-quantconnect/lean';

export const toPercentPlaces = (percent: number) => Number(percent.toFixed(4)) + 0;

/** Null from an equity of nothing or less, of which no change is a share. */
export const percentChange = (start: number, end: number) =>
  start > 0 ? toPercentPlaces(100 * returnBetween(start, end)) : null;

export const seriesOf = (points: Point[]): Series => ({
  time: Float64Array.from(points, ([time]) => time),
  value: Float64Array.from(points, ([, value]) => value),
});

/**
 * The points from `from` until just before `to`, led by where equity stood as that period began.
 * It is empty if the curve has no point in the period.
 */
export function curveDuring(curve: Point[], from = -Infinity, to = Infinity): Point[] {
  const inside = curve.filter(([time]) => time >= from && time < to);
  const before = curve.findLast(([time]) => time < from);
  return before && inside.length > 0 ? [[from, before[1]], ...inside] : inside;
}

/** The curve from one instant to another, with a point at each, so that two runs are measured over the same time. */
export function curveBetween(curve: Point[], start: number, end: number): Point[] {
  const valueAt = (instant: number) => (curve.findLast(([time]) => time <= instant) ?? curve[0])?.[1];
  const first = valueAt(start);
  const last = valueAt(end);
  if (first === undefined || last === undefined) return [];
  return [[start, first], ...curve.filter(([time]) => time > start && time < end), [end, last]];
}
