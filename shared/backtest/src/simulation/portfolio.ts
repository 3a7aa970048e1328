import type { Journal } from '../rules/broker/account.ts';
import { type Instrument, instrumentOf } from '../rules/broker/instrument.ts';
import { type Leg, simulate } from '../rules/broker/simulate.ts';
import type { Strategy } from '../rules/rules.ts';
import { type IndicatorSource, Lines } from '../rules/signals/lines.ts';
import { SignalMaker, type Signals } from '../rules/signals/signals.ts';
import { newTallies, type Tallies } from './sink.ts';
import { firstFrom, type Span, type Study, timelineOf } from './study.ts';

/** For indicators that a thread keeps to itself. */
const INDICATOR_BYTES = 24e6;

interface Part {
  instrument: Instrument;
  maker: SignalMaker;
  /** Room for the part's equity, indexed like its bars. */
  equity?: Float64Array;
}

/** A strategy whose signals are known. It can be run on any number of legs until the next one is prepared. */
export interface Prepared {
  strategy: Strategy;
  signals: Signals[];
}

/** A study's markets, which share the balance in equal, separate parts. Spans and journals follow `timeline`. */
export class Portfolio {
  readonly study: Study;
  readonly timeline: Float64Array;
  readonly window: Span;
  readonly parts: readonly Part[];
  #summed: Float64Array | undefined;

  constructor(study: Study, sourceFor?: (market: number) => IndicatorSource) {
    const { markets } = study;
    this.study = study;
    this.timeline = timelineOf(markets);
    this.window = { from: 0, to: this.timeline.length };
    this.parts = markets.map((market, index) => {
      const { bars } = market;
      const lines = new Lines(bars, INDICATOR_BYTES / markets.length, sourceFor?.(index));
      return {
        instrument: instrumentOf(study, market, index),
        maker: new SignalMaker(lines, bars.time.length),
      };
    });
  }

  prepare(strategy: Strategy): Prepared {
    return { strategy, signals: this.parts.map(({ maker }) => maker.signals(strategy)) };
  }

  /** Trades one leg from the equity that `total` has reached and adds it to `total`. Gives each market's tallies. */
  run({ strategy, signals }: Prepared, leg: Leg, total: Tallies, journal: Journal = {}): Tallies[] {
    const { parts } = this;
    const isAlone = parts.length === 1;
    const share = total.returns.equity / parts.length;
    const summed = isAlone ? journal.equity : (journal.equity ?? this.#scratch());
    summed?.fill(0, leg.from, leg.to);
    let barsOfAll = 0;
    const results = parts.map((part, index) => {
      const { time } = part.instrument.bars;
      const { from, to } = this.barsIn(leg, time);
      const own = { from, to, endsFlat: leg.endsFlat };
      barsOfAll += to - from;
      const tallies = isAlone ? total : newTallies(share);
      if (summed) part.equity ??= new Float64Array(time.length);
      const ownJournal = { equity: summed && part.equity, trades: journal.trades, holdings: journal.holdings };
      simulate(part.instrument, signals[index]!, strategy.settings, own, tallies, ownJournal);
      if (summed) this.addHeld(summed, leg, time, part.equity!, share);
      return tallies;
    });
    if (isAlone || !summed) return results;
    for (const { trades } of results) total.trades.include(trades, (leg.to - leg.from) / barsOfAll);
    total.returns.addCurve(summed, leg.from, leg.to);
    return results;
  }

  /** A market's own bars within a span of the timeline. */
  barsIn({ from, to }: Span, time: Float64Array): Span {
    return { from: firstFrom(time, this.timeline[from]!), to: firstFrom(time, this.timeline[to - 1]! + 1) };
  }

  /** Adds a market's `values` to `sums`. Where it has no bar its last value stands, and before its first, `initial`. */
  addHeld(sums: Float64Array, { from, to }: Span, time: Float64Array, values: Float64Array, initial: number): void {
    let value = initial;
    for (let step = from, bar = firstFrom(time, this.timeline[from]!); step < to; step++) {
      if (bar < time.length && time[bar] === this.timeline[step]) value = values[bar++]!;
      sums[step]! += value;
    }
  }

  #scratch(): Float64Array {
    this.#summed ??= new Float64Array(this.timeline.length);
    return this.#summed;
  }
}
