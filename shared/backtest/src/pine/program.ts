import { sliceBars } from '@marketglass/core/bars';
import { invalidInput } from '@marketglass/core/errors';
import type { Chart } from '@marketglass/pine/chart';
import { compilePine } from '@marketglass/pine/compile';
import { resample } from '@marketglass/pine/resample';
import type { DataRequest, InputValues, RunOptions, RunResult, Script } from '@marketglass/pine/script';
import { ALWAYS_OPEN, parseTimeframe } from '@marketglass/pine/timeframe';
import { tradingHoursOf } from '@marketglass/pine/trading-hours';
import type { Column } from '../indicators/indicator.ts';
import { firstFrom, type Market, type Terms } from '../simulation/study.ts';
import type { FeedRequest, Needs } from '../strategy/strategy.ts';
import { readInputs } from './inputs.ts';
import type { Guard, PineScript } from './source.ts';
import { buildingBlockOf, lengthOf, pineTimeframe } from './timeframes.ts';
import { MAX_WARM_UP_BARS, warmUpEstimator } from './warm-up.ts';

/** The built-ins that read each column of the candles. */
const READERS: [Column, RegExp][] = [
  ['open', /^(open|ohlc4|ta\.wvad)$/],
  ['high', /^(high|low|hl2|hlc3|ohlc4|hlcc4|ta\.(tr|atr|dmi|supertrend|sar|wpr|kcw?|accdist|iii|wad|wvad))$/],
  ['volume', /^(volume|ta\.(vwap|vwma|mfi|obv|pvt|pvi|nvi|accdist|iii|wvad))$/],
];

/** One market as a script sees it. */
export interface View {
  chart: Chart;
  /** How many of the market's bars come before the chart's first. */
  skipped: number;
  requested: NonNullable<RunOptions['requested']>;
}

/** A compiled script with a call's inputs, which knows what candles it needs. A sweep's values lie over the inputs. */
export class Program {
  readonly script: Script;
  readonly #inputs: InputValues;
  readonly #guard: Guard;
  readonly #warmUpOf: (values: InputValues) => number;
  readonly #views = new WeakMap<Market, Map<number, View>>();

  /** `written` is what a generated script was made from, which is where its lengths are looked for. */
  constructor({ text, inputs }: PineScript, guard: Guard, written = text) {
    this.script = guard(() => compilePine(text));
    this.#inputs = readInputs(this.script.inputs, inputs);
    this.#guard = guard;
    this.#warmUpOf = warmUpEstimator(written, this.script.inputs);
  }

  inputsWith(values: InputValues): InputValues {
    return { ...this.#inputs, ...values };
  }

  needs(values: InputValues): Needs {
    const used = [...this.script.builtinsUsed];
    const columns = READERS.flatMap(([column, reader]) => (used.some((name) => reader.test(name)) ? column : []));
    return { columns, warmUpBars: this.#warmUpOf(this.inputsWith(values)) };
  }

  feeds(values: InputValues, terms: Terms, chartMs: number): FeedRequest[] {
    const inputs = this.inputsWith(values);
    const chart = { timeframe: pineTimeframe(chartMs), symbol: terms };
    const requests = this.#guard(() => this.script.requests(inputs, chart));
    return requests.flatMap((request) => feedFor(request, chartMs, this.#warmUpOf(inputs)) ?? []);
  }

  /** A sweep fetches the longest warm-up of its grid. Each run takes only its own, and so equals its backtest. */
  view(values: InputValues, market: Market, barMs: number): View {
    const warmUpBars = market.isFetched ? this.#warmUpOf(this.inputsWith(values)) : Infinity;
    const views = this.#views.get(market) ?? new Map<number, View>();
    const view = views.get(warmUpBars) ?? viewOf(market, barMs, warmUpBars);
    this.#views.set(market, views.set(warmUpBars, view));
    return view;
  }

  /** `run` may be one that shares series with other runs. */
  run(
    values: InputValues,
    { chart, requested }: View,
    options: Omit<RunOptions, 'chart' | 'inputs'>,
    run = this.script.run,
  ): RunResult {
    return this.#guard(() => run({ chart, requested, inputs: this.inputsWith(values), ...options }));
  }
}

/** Undefined where the chart's own bars are all that the request needs. */
function feedFor(request: DataRequest, chartMs: number, warmUp: number): FeedRequest | undefined {
  const { symbol, timeframe, line, isOptional = false } = request;
  const wantedMs = lengthOf(timeframe);
  if (symbol === null && wantedMs <= chartMs) return undefined;
  const barMs = buildingBlockOf(wantedMs);
  const warmUpBars = Math.min(MAX_WARM_UP_BARS, Math.ceil((warmUp * wantedMs) / barMs));
  return { symbol, barMs, warmUpBars, isOptional, place: `request.security on line ${line}` };
}

function viewOf(market: Market, barMs: number, warmUpBars: number): View {
  const { bars, first, terms, feeds = [], isFetched } = market;
  if (!terms) throw new Error('a script was given a market without its terms');
  const skipped = Math.max(0, first - warmUpBars);
  const chart: Chart = {
    bars: sliceBars(bars, skipped, bars.time.length),
    timeframe: pineTimeframe(barMs),
    symbol: terms,
    hours: isFetched && terms.type === 'crypto' ? ALWAYS_OPEN : undefined,
  };

  function chartFor(request: DataRequest): Chart | undefined {
    const wanted = feedFor(request, barMs, warmUpBars);
    if (!wanted || (!isFetched && wanted.symbol === null)) return undefined;
    const feed = feeds.find((one) => one.symbol === wanted.symbol && (one.barMs === wanted.barMs || !isFetched));
    // The compiler refuses another symbol that has no bars. The chart's own it would resample, with too short a warm-up.
    if (!feed && wanted.symbol !== null) return undefined;
    if (!feed) {
      const advice = 'It must be known on the first bar. In a large sweep, use fewer combinations.';
      throw invalidInput(`The timeframe ${request.timeframe} was not foreseen, and so was not loaded. ${advice}`);
    }
    if (wanted.barMs % feed.barMs !== 0 && lengthOf(request.timeframe) % feed.barMs !== 0) {
      throw invalidInput(
        `Bars of ${request.timeframe} cannot be built from the data's, of ${pineTimeframe(feed.barMs)}.`,
      );
    }
    const from = isFetched ? Math.max(0, firstFrom(feed.bars.time, bars.time[first]!) - wanted.warmUpBars) : 0;
    const parts = sliceBars(feed.bars, from, feed.bars.time.length);
    // Daily bars do not show when their session closes, but the chart's do, and it is on the same exchange.
    const hours = isFetched && barMs < feed.barMs ? tradingHoursOf(chart) : chart.hours;
    const fed = { bars: parts, timeframe: pineTimeframe(feed.barMs), symbol: feed.terms, hours };
    // Resampling also moves a daily bar's time from midnight to its session's open.
    return lengthOf(request.timeframe) === feed.barMs && !hours?.open
      ? fed
      : resample(fed, parseTimeframe(request.timeframe));
  }

  const charts = new Map<string, Chart | undefined>();
  function requested(request: DataRequest): Chart | undefined {
    const key = JSON.stringify([request.symbol, request.timeframe]);
    if (!charts.has(key)) charts.set(key, chartFor(request));
    return charts.get(key);
  }
  return { chart, skipped, requested };
}
