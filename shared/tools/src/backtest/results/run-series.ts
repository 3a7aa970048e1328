// What a run's figure needs beyond the run. It is large, so it is kept apart and never evicts a run.
import type { Curve } from '@marketglass/backtest/report/curve';
import type { Study } from '@marketglass/backtest/simulation/study';
import type { PlotLine } from '@marketglass/backtest/strategy/strategy';
import { joinBars } from '@marketglass/charts/candles';
import type { Prices } from '@marketglass/charts/figure';
import { sliceBars } from '@marketglass/core/bars';

/** The most candles kept, of all symbols together. A run that was not drawn may never be, so it keeps fewer. */
export const MAX_CANDLES = { drawn: 120_000, undrawn: 20_000 };
const MAX_PLOTS = 12;

export interface RunSeries {
  prices: Prices[];
  /** How many bars each candle joins. */
  barsPerCandle: number;
  plotsLeftOut: number;
  /** Every bar's, unless there were too many. */
  curve: Omit<Curve, 'drawdownPct'> | undefined;
}

/** `linesOf` gives a market's plots over all its bars, the warm-up included. */
export function seriesOf(
  { markets }: Study,
  curve: Curve,
  linesOf: (market: number) => PlotLine[],
  maxCandles: number,
): RunSeries {
  const barsPerCandle = Math.ceil(
    markets.reduce((sum, { bars, first }) => sum + bars.time.length - first, 0) / maxCandles,
  );
  let plotsLeftOut = 0;
  const prices = markets.map(({ symbol, bars, first, lacksOpens }, market) => {
    const { time, open, high, low, close, volume } = sliceBars(bars, first, bars.time.length);
    const lines = linesOf(market);
    plotsLeftOut = Math.max(0, lines.length - MAX_PLOTS);
    const plots = lines.slice(0, MAX_PLOTS).map((line) => ({ ...line, values: line.values.subarray(first) }));
    // Without opens there are no candles to draw, only closes.
    return joinBars({ symbol, time, close, plots, ...(!lacksOpens && { open, high, low, volume }) }, barsPerCandle);
  });
  const { time, equity, benchmark } = curve;
  return {
    prices,
    barsPerCandle,
    plotsLeftOut,
    curve: time.length <= maxCandles ? { time, equity, benchmark } : undefined,
  };
}

/** What the kept series lack. */
export function seriesLosses({ barsPerCandle, plotsLeftOut }: RunSeries): string[] {
  const limits = `A run keeps ${MAX_CANDLES.undrawn} candles, or ${MAX_CANDLES.drawn} with generate_chart.`;
  return [
    ...(barsPerCandle > 1 ? [`The bars were kept joined, ${barsPerCandle} to a candle. ${limits}`] : []),
    ...(plotsLeftOut > 0 ? [`Only the first ${MAX_PLOTS} of ${MAX_PLOTS + plotsLeftOut} plots were kept.`] : []),
  ];
}
