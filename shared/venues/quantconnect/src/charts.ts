import { DAY, SECOND } from '@marketglass/core/time';
import type { BacktestIds } from './cloud-backtest.ts';
import type { Summary } from './lean/summary.ts';

/** We ask for far more points than we show, so that our own thinning, which keeps the extremes, picks them. */
const POINTS_FETCHED = 5000;

/** A chart's name, and the span of it to read in epoch milliseconds. */
export interface ChartQuery {
  name: string;
  from?: number | undefined;
  to?: number | undefined;
}

const inSeconds = (time: number) => Math.floor(time / SECOND);

export function liveChartParams(projectId: number, { name, from = 0, to = Date.now() }: ChartQuery) {
  return { projectId, name, count: POINTS_FETCHED, start: inSeconds(from), end: inSeconds(to) };
}

/** QuantConnect spreads its points over the span asked for. A run's dates are local, so the span has days to spare. */
export function backtestChartParams(ids: BacktestIds, summary: Summary, { name, from, to }: ChartQuery) {
  const start = inSeconds(from ?? Math.max(0, (summary.start ?? 0) - DAY));
  const end = inSeconds(to ?? (summary.end ?? Date.now()) + 2 * DAY);
  return { ...ids, name, count: POINTS_FETCHED, start, end };
}
