import { type Metrics, metricsOf } from '../metrics.ts';
import { Portfolio } from '../simulation/portfolio.ts';
import { newSink } from '../simulation/sink.ts';
import type { Span } from '../simulation/study.ts';
import type { PreparedRun, Runner, Strategy, Tradable } from '../strategy/strategy.ts';
import { type Grid, valuesAt } from './grid.ts';
import type { Sweep } from './sweep.ts';

/** Runs a sweep's combinations on one thread. */
export class Evaluator {
  readonly grid: Grid;
  readonly portfolio: Portfolio;
  readonly #runner: Runner;

  constructor(strategy: Strategy, { study, grid }: Sweep) {
    this.grid = grid;
    this.portfolio = new Portfolio(study);
    this.#runner = strategy.load(study);
  }

  /** The answer is valid until the next combination is prepared. */
  prepare(combination: number): PreparedRun {
    return this.#runner.prepare(valuesAt(this.grid, combination));
  }

  /** Gives the figures of a backtest of that span alone, from running totals. */
  measure(prepared: Tradable, span: Span): Metrics {
    const { startingBalance, periodsPerYear } = this.portfolio.study;
    const sink = newSink(startingBalance);
    this.portfolio.run(prepared, span, sink);
    return metricsOf(sink, span.to - span.from, periodsPerYear);
  }
}
