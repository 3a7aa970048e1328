import type { Tradable } from '../strategy/strategy.ts';
import { newSink, type Sink } from './sink.ts';
import { firstFrom, type Leg, type Span, type Study, timelineOf } from './study.ts';

/** A study's markets, which share the balance in equal, separate parts. Spans and journals follow `timeline`. */
export class Portfolio {
  readonly study: Study;
  readonly timeline: Float64Array;
  readonly window: Span;
  /** Buffers that every run uses again: one for each market's equity, and one for their sum. */
  readonly #marketEquities: Float64Array[] = [];
  #summedEquity: Float64Array | undefined;

  constructor(study: Study) {
    this.study = study;
    this.timeline = timelineOf(study.markets);
    this.window = { from: 0, to: this.timeline.length };
  }

  /** Trades one leg, from the equity that `sink` has reached, and reports to it. Returns each market's own totals. */
  run(prepared: Tradable, leg: Leg, sink: Sink): Sink[] {
    const { markets } = this.study;
    const { journal } = sink;
    const isSingle = markets.length === 1;
    const share = sink.returns.equity / markets.length;
    const summed = isSingle ? journal.equity : (journal.equity ?? this.#summedBuffer());
    summed?.fill(0, leg.from, leg.to);
    let barsOfAll = 0;
    const parts = markets.map(({ bars: { time } }, market) => {
      const { from, to } = this.barsIn(leg, time);
      barsOfAll += to - from;
      const equity = summed && this.#marketBuffer(market, time.length);
      // A single market adds straight to the totals, so a sweep of it never writes a curve.
      const { returns, trades } = isSingle ? sink : newSink(share);
      const part = { returns, trades, journal: { equity, trades: journal.trades, holdings: journal.holdings } };
      prepared.run(market, { from, to, endsFlat: leg.endsFlat }, part);
      if (summed && equity) this.addAligned(summed, leg, time, equity, share);
      return part;
    });
    if (isSingle || !summed) return parts;
    for (const { trades } of parts) sink.trades.include(trades, (leg.to - leg.from) / barsOfAll);
    sink.returns.addCurve(summed, leg.from, leg.to);
    return parts;
  }

  /** A market's own bars within a span of the timeline. */
  barsIn({ from, to }: Span, time: Float64Array): Span {
    return { from: firstFrom(time, this.timeline[from]!), to: firstFrom(time, this.timeline[to - 1]! + 1) };
  }

  /**
   * Adds a market's `values` to `sums`, which start at zero. Where it has no bar its last value stands, and before its
   * first, `initial`.
   */
  addAligned(sums: Float64Array, { from, to }: Span, time: Float64Array, values: Float64Array, initial: number): void {
    if (this.study.markets.length === 1) {
      const first = firstFrom(time, this.timeline[from]!);
      sums.set(values.subarray(first, first + to - from), from);
      return;
    }
    let value = initial;
    for (let step = from, bar = firstFrom(time, this.timeline[from]!); step < to; step++) {
      if (bar < time.length && time[bar] === this.timeline[step]) value = values[bar++]!;
      sums[step]! += value;
    }
  }

  #marketBuffer(market: number, bars: number): Float64Array {
    this.#marketEquities[market] ??= new Float64Array(bars);
    return this.#marketEquities[market];
  }

  #summedBuffer(): Float64Array {
    this.#summedEquity ??= new Float64Array(this.timeline.length);
    return this.#summedEquity;
  }
}
