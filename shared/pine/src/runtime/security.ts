import { CodedError, invalidInput } from '@marketglass/core/errors';
import type { Context } from '../builtins/builtin.ts';
import type { Chart } from '../chart.ts';
import { naOf } from '../check/types.ts';
import type { Environment, Program, RequestCall, RequestSite } from '../generate/program.ts';
import type { RequestPlans } from '../generate/requests.ts';
import { MAX_REQUEST_CONTEXTS } from '../limits.ts';
import { closeTimeOf } from '../periods.ts';
import { quote } from '../syntax/position.ts';
import type { Budget } from './budget.ts';
import { evaluate } from './constants.ts';
import { createContext, withOneBar } from './context.ts';
import { type Feed, type Feeds, mainFeed, nameFeed, type Target } from './feeds.ts';
import { Instance } from './instance.ts';
import { visitReachable } from './reachable.ts';

/** What all the charts of one run share. */
export interface Run {
  main: Chart;
  /** When the run's last bar opens. */
  endTime: number;
  inputs: readonly unknown[];
  budget: Budget;
  plans: RequestPlans;
  hasDynamicRequests: boolean;
  feeds: Feeds;
  contextCount: number;
  linesReadingFuture: Set<number>;
}

/** A program on a chart, which may make requests of its own. */
export class Calculation {
  readonly instance: Instance;
  readonly context: Context;
  readonly feed: Feed;
  readonly closeTime: (bar: number) => number;
  /** Set while a bar is calculated as it stood at its open. */
  isAtOpen = false;

  constructor(run: Run, program: Program, context: Context, feed: Feed, tapes?: Environment['tapes']) {
    this.context = context;
    this.feed = feed;
    this.closeTime = closeTimeOf(context.chart);
    const request = (site: RequestSite) => requestCall(run, this, site);
    this.instance = new Instance(program, { context, budget: run.budget, inputs: run.inputs, request, tapes });
  }

  /** The time up to which the current bar can know prices. */
  now(): number {
    const { bar, chart } = this.context;
    return this.isAtOpen ? chart.bars.time[bar]! : this.closeTime(bar);
  }
}

function startCalculation(run: Run, site: RequestSite, chart: Chart, feed: Feed, version: 5 | 6): Calculation {
  if (++run.contextCount > MAX_REQUEST_CONTEXTS) {
    throw new CodedError('limit_exceeded', `A run may calculate ${MAX_REQUEST_CONTEXTS} requests, with nested ones.`);
  }
  const lastBar = chart.bars.time.findLastIndex((time) => time <= run.endTime);
  const context = createContext(chart, version, lastBar, run.budget, { mainChart: run.main });
  return new Calculation(run, run.plans.get(site)!.expression, context, feed);
}

/** All the plain values in a result, so that it can be compared after its objects have changed. */
function plainValues(value: unknown, budget: Budget): unknown[] {
  const values: unknown[] = [];
  visitReachable([[value]], (_container, contents) => {
    budget.spend(100 + 10 * contents.length);
    for (const item of contents) if (typeof item !== 'object') values.push(item);
  });
  return values;
}

/**
 * Tells whether an expression needs more of a bar than its open. It calculates the bar twice, on a copy of the chart:
 * once as it stood at its first price, and once whole.
 */
class FutureProbe {
  private readonly calculation: Calculation;
  private readonly whole: Chart;
  private readonly budget: Budget;
  private next: number;

  constructor(run: Run, site: RequestSite, { context, feed }: Calculation, firstBar: number) {
    const { chart, version } = context;
    const { high, low, close, volume } = chart.bars;
    run.budget.reserve(4 * close.length);
    const bars = { ...chart.bars, high: high.slice(), low: low.slice(), close: close.slice(), volume: volume.slice() };
    this.calculation = startCalculation(run, site, { ...chart, bars }, feed, version);
    this.whole = chart;
    this.budget = run.budget;
    this.next = firstBar;
  }

  readsFuture(bar: number): boolean {
    const { instance } = this.calculation;
    while (this.next < bar) instance.calculate(this.next++);
    const atOpen = this.calculateAtOpen(bar);
    const atClose = plainValues(instance.calculate(this.next++), this.budget);
    return atOpen?.length !== atClose.length || atClose.some((value, index) => !Object.is(value, atOpen[index]));
  }

  /** Undefined if the script fails without the rest of the bar. */
  private calculateAtOpen(bar: number): unknown[] | undefined {
    const { calculation } = this;
    const { bars } = calculation.context.chart;
    const restore = calculation.instance.checkpoint();
    for (const column of [bars.high, bars.low, bars.close]) column[bar] = bars.open[bar]!;
    bars.volume[bar] = 0;
    calculation.isAtOpen = true;
    try {
      return plainValues(calculation.instance.calculate(bar), this.budget);
    } catch (error) {
      if (error instanceof CodedError && error.code === 'invalid_input') return undefined;
      throw error;
    } finally {
      calculation.isAtOpen = false;
      for (const name of ['high', 'low', 'close', 'volume'] as const) bars[name][bar] = this.whole.bars[name][bar]!;
      restore();
    }
  }
}

type Reader = (hasGaps: boolean, looksAhead: boolean) => unknown;

/** Calculates requested bars as the caller comes to them, so that none is worked out before it may be seen. */
function createReader(
  run: Run,
  caller: Calculation,
  site: RequestSite,
  feed: Feed,
  chart: Chart,
  barCount: number,
): Reader {
  const { context } = caller;
  const calculation = startCalculation(run, site, chart, feed, context.version);
  const { time } = chart.bars;
  const callerTime = context.chart.bars.time;
  const na = naOf(site.type, context.version);
  const firstBar = barCount > 0 ? Math.max(0, time.length - Math.trunc(barCount)) : 0;
  const dueTime = (bar: number, looksAhead: boolean) => {
    if (bar >= time.length) return Number.POSITIVE_INFINITY;
    return looksAhead ? time[bar]! : calculation.closeTime(bar);
  };
  const seenBefore = (bar: number, looksAhead: boolean) => {
    if (bar === 0) return callerTime[0]! - Number(looksAhead);
    return looksAhead ? callerTime[bar - 1]! : caller.closeTime(bar - 1);
  };
  let next = firstBar;
  let due: number | undefined;
  let value = na;
  let changedOnBar = -1;
  let probe: FutureProbe | undefined;

  return (hasGaps, looksAhead) => {
    const now = looksAhead ? callerTime[context.bar]! : caller.now();
    due ??= dueTime(next, looksAhead);
    if (due <= now) {
      let lastDue = due;
      for (; due <= now; due = dueTime(next, looksAhead)) {
        lastDue = due;
        value = calculation.instance.calculate(next++);
      }
      // The value may have come on an earlier bar, when this call did not run.
      if (hasGaps && lastDue > seenBefore(context.bar, looksAhead)) changedOnBar = context.bar;
      const isUnfinished = looksAhead && calculation.closeTime(next - 1) > caller.closeTime(context.bar);
      if (isUnfinished && !run.linesReadingFuture.has(site.at.line)) {
        probe ??= new FutureProbe(run, site, calculation, firstBar);
        if (probe.readsFuture(next - 1)) run.linesReadingFuture.add(site.at.line);
      }
    }
    return hasGaps && changedOnBar !== context.bar ? na : value;
  };
}

/** Without dynamic requests, a request inside another reads the bars that it would read from the main chart. */
function fixedFeed(run: Run, caller: Context, site: RequestSite): Feed | undefined {
  const { main, inputs, budget } = run;
  const { target } = run.plans.get(site)!;
  if (run.hasDynamicRequests || !caller.mainChart || !target) return undefined;
  const named = evaluate(target, caller.version, inputs, withOneBar(main), budget) as Target;
  return nameFeed(main, { feed: mainFeed(main), chart: main }, ...named);
}

/** One call site of `request.security`. In a loop it may be given many symbols and timeframes. */
function requestCall(run: Run, caller: Calculation, site: RequestSite): RequestCall {
  const readers = new Map<string, Reader>();
  let last: { symbol: string | null; timeframe: string | null; reader: Reader } | undefined;

  const open = (symbol: string | null, timeframe: string | null, barCount: number): Reader => {
    const feed =
      fixedFeed(run, caller.context, site) ??
      nameFeed(run.main, { feed: caller.feed, chart: caller.context.chart }, symbol, timeframe);
    const chart = run.feeds.find(feed, site.at.line);
    if (chart) return createReader(run, caller, site, feed, chart, barCount);
    // This holds with ignore_invalid_symbol too: TradingView may well have the symbol, and na would then be wrong.
    throw invalidInput(`request.security asks for ${quote(feed.symbol ?? '')}, and this run has no bars for it.`);
  };

  return (symbol, timeframe, hasGaps, looksAhead, barCount) => {
    if (last?.symbol !== symbol || last.timeframe !== timeframe) {
      const key = `${timeframe} ${symbol}`;
      run.budget.spend(100 + key.length);
      if (!readers.has(key)) readers.set(key, open(symbol, timeframe, barCount));
      last = { symbol, timeframe, reader: readers.get(key)! };
    }
    return last.reader(hasGaps, looksAhead);
  };
}
