import type { Figure, Prices } from '../figure.ts';
import { type Extent, extentOf } from '../numbers.ts';
import type { Timeline } from './timeline.ts';

/** The positions that take in every series, with half a candle's room at each end. */
export function spanOf({ equity, lines = [] }: Figure, prices: Prices | undefined, timeline: Timeline): Extent {
  const series = [prices, equity, ...lines.flatMap((panel) => panel.series)];
  const ends = series.flatMap((one) => (one ? [one.time[0] ?? null, one.time[one.time.length - 1] ?? null] : []));
  const [first, last] = extentOf(ends) ?? [0, 0];
  const room = prices?.time.length || first === last ? 0.5 : 0;
  return [timeline.positionOf(first) - room, timeline.positionOf(last) + room];
}
