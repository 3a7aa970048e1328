import { HOUR } from '@marketglass/core/time';
import type { Completeness } from '../completeness.ts';
import type { Point, Series } from './chart.ts';

export const BENCHMARK_CHART = 'Benchmark';

/** What a run's performance is computed from. A curve is empty where the source has none. */
export interface Curves extends Completeness {
  /** In the account's currency. */
  equity: Point[];
  /** The benchmark's price. */
  benchmark: Point[];
  /** Who dropped points of the equity curve, which makes every figure from it approximate. */
  thinnedBy: 'lean' | 'api' | null;
  asOf: number;
}

const pointsOf = (chart: Series[], name: string) => chart.find((series) => series.name === name)?.points ?? [];

export const equityIn = (chart: Series[]) => pointsOf(chart, 'Equity');

/** LEAN charts a price of 0 while it has no data for the benchmark. */
export const benchmarkIn = (chart: Series[]) => pointsOf(chart, 'Benchmark').filter(([, price]) => price > 0);

/** A day has 25 hours when the clocks go back. */
const LONGEST_DAY = 25 * HOUR;

/** Whether most steps span more than a day. A whole curve has a point for each day on which the market was open. */
export function skipsDays(points: Point[]): boolean {
  const longSteps = points.filter(([time], index) => time - (points[index - 1]?.[0] ?? time) > LONGEST_DAY).length;
  return longSteps > points.length / 2;
}
