import type { Values } from '@marketglass/charts/figure';
import { isoTime } from '@marketglass/core/time';
import type { Row } from '@marketglass/toolkit/table';
import type { RunSeries } from './run-series.ts';

const cellOf = (values: Values | undefined, at: number) => {
  const value = values?.[at] ?? Number.NaN;
  return Number.isFinite(value) ? Number(value.toPrecision(10)) : null;
};

/** The numbers behind a run's figure, a row for each candle, symbol after symbol. */
export function seriesRows({ prices, curve, barsPerCandle }: RunSeries): { count: number; toRow(index: number): Row } {
  // Joined candles have no one equity.
  const points = new Map(Array.from((barsPerCandle === 1 && curve?.time) || [], (time, point) => [time, point]));
  function toRow(index: number): Row {
    let bar = index;
    for (const { symbol, time, open, high, low, close, volume, plots = [] } of prices) {
      const opensAt = time[bar];
      if (opensAt === undefined) {
        bar -= time.length;
        continue;
      }
      const plotted = Object.fromEntries(plots.map(({ name, values }) => [`plot:${name}`, values]));
      const cells = Object.entries({ open, high, low, close, volume, ...plotted }).map(([name, values]) => [
        name,
        cellOf(values, bar),
      ]);
      const point = points.get(opensAt) ?? -1;
      return {
        symbol: prices.length > 1 ? symbol : null,
        time: isoTime(opensAt),
        ...Object.fromEntries(cells),
        equity: cellOf(curve?.equity, point),
        benchmark: cellOf(curve?.benchmark, point),
      };
    }
    throw new Error(`a run has no candle ${index}`);
  }
  return { count: prices.reduce((sum, { time }) => sum + time.length, 0), toRow };
}
