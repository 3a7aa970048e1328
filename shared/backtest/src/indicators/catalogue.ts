import type { Bars } from '@marketglass/core/bars';
import { dema, ema, hma, sma, wilder, wma } from './averages.ts';
import { adx, cci, rawStochastic, roc, rsi } from './oscillators.ts';
import { deviation, highest, lowest, trueRange } from './ranges.ts';
import { blend, delayed, ratio, type Series } from './series.ts';

export interface IndicatorDefinition<Param extends string = string> {
  summary: string;
  defaults: Readonly<Record<Param, number>>;
  /** The first is the default. */
  fields: readonly string[];
  /** Whether it reads one series, which `params.source` chooses. */
  takesSource: boolean;
  minPeriod?: number;
  /** The earlier bars needed for a value that no longer depends on where the data starts. */
  warmUp(params: Record<Param, number>): number;
  /** One series for each field. */
  compute(params: Record<Param, number>, source: Series, bars: Bars): Series[];
}

const define = <Param extends string>(definition: IndicatorDefinition<Param>): IndicatorDefinition => definition;

// After this many periods, a recursive average keeps about a ten-millionth of its seed's error.
const EMA_PERIODS = 9;
const WILDER_PERIODS = 17;

function ofSource(summary: string, period: number, periods: number, line: (source: Series, period: number) => Series) {
  return define({
    summary,
    defaults: { period },
    fields: ['value'],
    takesSource: true,
    warmUp: (params) => periods * params.period,
    compute: (params, source) => [line(source, params.period)],
  });
}

function ofBars(summary: string, period: number, periods: number, line: (bars: Bars, period: number) => Series) {
  return define({
    summary,
    defaults: { period },
    fields: ['value'],
    takesSource: false,
    warmUp: (params) => periods * params.period,
    compute: (params, _source, bars) => [line(bars, params.period)],
  });
}

export const INDICATORS = {
  sma: ofSource('Simple moving average', 20, 1, sma),
  ema: ofSource('Exponential moving average, started from the mean of its first period', 20, EMA_PERIODS, ema),
  wma: ofSource('Linearly weighted moving average', 20, 1, wma),
  dema: ofSource('Double exponential moving average', 20, EMA_PERIODS + 3, dema),
  hma: { ...ofSource('Hull moving average', 20, 2, hma), minPeriod: 2 },
  rsi: ofSource("Relative strength index with Wilder's smoothing, 0 to 100", 14, WILDER_PERIODS, rsi),
  roc: ofSource('Rate of change, in percent', 10, 1, roc),
  atr: ofBars('Average true range, in price units', 14, WILDER_PERIODS, (bars, n) => wilder(trueRange(bars), n)),
  adx: ofBars('Average directional index: trend strength, 0 to 100', 14, WILDER_PERIODS + 4, adx),
  cci: ofBars('Commodity channel index, mostly within -200 to 200', 20, 1, cci),
  macd: define({
    summary: 'Fast EMA less slow EMA, the EMA of that, and their difference',
    defaults: { fast_period: 12, slow_period: 26, signal_period: 9 },
    fields: ['value', 'signal', 'histogram'],
    takesSource: true,
    warmUp: (params) => EMA_PERIODS * (Math.max(params.fast_period, params.slow_period) + params.signal_period),
    compute(params, source) {
      const line = blend(1, ema(source, params.fast_period), -1, ema(source, params.slow_period));
      const signal = ema(line, params.signal_period);
      return [line, signal, blend(1, line, -1, signal)];
    },
  }),
  bollinger: define({
    summary: 'Bollinger bands; bandwidth is in percent of mid, percent is 0 at the lower band and 1 at the upper',
    defaults: { period: 20, std: 2 },
    fields: ['mid', 'upper', 'lower', 'bandwidth', 'percent'],
    takesSource: true,
    warmUp: ({ period }) => period,
    compute({ period, std }, source) {
      const mid = sma(source, period);
      const spread = deviation(source, period);
      const upper = blend(1, mid, std, spread);
      const lower = blend(1, mid, -std, spread);
      const width = blend(1, upper, -1, lower);
      return [mid, upper, lower, ratio(100, width, mid), ratio(1, blend(1, source, -1, lower), width)];
    },
  }),
  stoch: define({
    summary: 'Slow stochastic, 0 to 100; k is smoothed over 3 bars',
    defaults: { period_k: 14, period_d: 3 },
    fields: ['k', 'd'],
    takesSource: false,
    warmUp: (params) => params.period_k + params.period_d + 2,
    compute(params, _source, bars) {
      const k = sma(rawStochastic(bars, params.period_k), 3);
      return [k, sma(k, params.period_d)];
    },
  }),
  donchian: define({
    summary: 'Highest high and lowest low of the bars before this one',
    defaults: { period: 20 },
    fields: ['mid', 'upper', 'lower'],
    takesSource: false,
    warmUp: ({ period }) => period,
    compute({ period }, _source, { high, low }) {
      const upper = delayed(highest(high, period));
      const lower = delayed(lowest(low, period));
      return [blend(0.5, upper, 0.5, lower), upper, lower];
    },
  }),
} satisfies Record<string, IndicatorDefinition>;

export type IndicatorName = keyof typeof INDICATORS;

export const INDICATOR_NAMES = Object.keys(INDICATORS) as IndicatorName[];
