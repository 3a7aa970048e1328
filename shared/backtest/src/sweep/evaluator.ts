import { keepShapeOf } from '@marketglass/core/shapes';
import { RankingTotals, ReturnSums } from '@marketglass/performance/ranking-totals';
import { ReturnTotals } from '@marketglass/performance/return-totals';
import { type Metrics, metricsOf } from '../metrics.ts';
import { Portfolio } from '../simulation/portfolio.ts';
import { sinkOf } from '../simulation/sink.ts';
import type { Span } from '../simulation/study.ts';
import type { PreparedRun, Runner, Strategy, Tradable } from '../strategy/strategy.ts';
import { type Grid, valuesAt } from './grid.ts';
import { needsDrawdown, type Objective, type Sweep, scoreOf } from './sweep.ts';

/** Runs a sweep's combinations on one thread. */
export class Evaluator {
  readonly grid: Grid;
  readonly portfolio: Portfolio;
  readonly #objective: Objective;
  readonly #runner: Runner;
  readonly #marketSums: ReturnSums;

  constructor(strategy: Strategy, { study, grid, objective }: Sweep) {
    this.grid = grid;
    this.portfolio = new Portfolio(study);
    this.#objective = objective;
    this.#runner = strategy.load(study, grid);
    this.#marketSums = new ReturnSums(study.markets[0]!.bars.close);
    keepShapeOf(this, this.portfolio.timeline.length * study.markets.length);
  }

  /** The answer is valid until the next combination is prepared. */
  prepare(combination: number): PreparedRun {
    return this.#runner.prepare(valuesAt(this.grid, combination));
  }

  /** Gives the figures of a backtest of that span alone, to the last digit. */
  measure(prepared: Tradable, span: Span): Metrics {
    return this.#run(prepared, span, new ReturnTotals(this.portfolio.study.startingBalance));
  }

  /** Gives what ranks a run, and works out no more than that needs. It agrees with `measure` but for rounding. */
  score(prepared: Tradable, span: Span, minTrades: number): number {
    const { startingBalance } = this.portfolio.study;
    const returns = needsDrawdown(this.#objective)
      ? new ReturnTotals(startingBalance)
      : new RankingTotals(startingBalance, this.#marketSums);
    return scoreOf(this.#run(prepared, span, returns), this.#objective, minTrades);
  }

  #run(prepared: Tradable, span: Span, returns: ReturnTotals): Metrics {
    const sink = sinkOf(returns);
    this.portfolio.run(prepared, span, sink);
    keepShapeOf(returns, this.#marketSums.prices.length);
    return metricsOf(sink, span.to - span.from, this.portfolio.study.periodsPerYear);
  }
}
