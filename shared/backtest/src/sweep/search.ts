import { metricsOf } from '../metrics.ts';
import { Portfolio, type Prepared } from '../simulation/portfolio.ts';
import { newTallies } from '../simulation/sink.ts';
import type { Span } from '../simulation/study.ts';
import { strategyAt } from './grid.ts';
import { type SharedIndicators, sharedSource, shareIndicators } from './shared-series.ts';
import { type Sweep, scoreOf } from './sweep.ts';

const [TAKEN, DONE] = [0, 1];
/** A thread takes about this many bars of work at a time: a few milliseconds. */
const BATCH_BARS = 500_000;

/** The memory that a sweep's threads share. It takes 8 bytes a combination. */
export interface Board {
  counters: Int32Array;
  scores: Float64Array;
  indicators: SharedIndicators;
}

/** The best combination on one training span. */
export interface Choice {
  combination: number;
  score: number;
}

export function newBoard(sweep: Sweep, allocate = (bytes: number) => new SharedArrayBuffer(bytes)): Board {
  return {
    counters: new Int32Array(new SharedArrayBuffer(8)),
    scores: new Float64Array(new SharedArrayBuffer(8 * sweep.grid.combinations)),
    indicators: shareIndicators(sweep, allocate),
  };
}

export const combinationsDone = ({ counters }: Board) => Atomics.load(counters, DONE);

export function portfolioOf({ study }: Sweep, { indicators }: Board): Portfolio {
  return new Portfolio(study, (market) => sharedSource(indicators, market, study.markets[market]!.bars.time.length));
}

/** What a backtest of that span alone gives. */
export function measure(portfolio: Portfolio, prepared: Prepared, span: Span) {
  const { startingBalance, periodsPerYear } = portfolio.study;
  const tallies = newTallies(startingBalance);
  portfolio.run(prepared, span, tallies);
  return metricsOf(tallies, span.to - span.from, periodsPerYear);
}

/** One thread's share of a sweep: scores combinations until none is left. Gives its own best for each fold. */
export function search(sweep: Sweep, board: Board): (Choice | undefined)[] {
  const { grid, objective, minTrades, folds } = sweep;
  const portfolio = portfolioOf(sweep, board);
  const batch = Math.ceil(Math.min(BATCH_BARS / portfolio.timeline.length, grid.combinations / 32));
  const choices = folds.map((): Choice | undefined => undefined);
  const take = () => Atomics.add(board.counters, TAKEN, batch);
  for (let first = take(); first < grid.combinations; first = take()) {
    const end = Math.min(grid.combinations, first + batch);
    for (let combination = first; combination < end; combination++) {
      const prepared = portfolio.prepare(strategyAt(grid, combination));
      const metrics = measure(portfolio, prepared, portfolio.window);
      board.scores[combination] = scoreOf(metrics, objective, minTrades);
      for (const [fold, { train }] of folds.entries()) {
        const share = (train.to - train.from) / portfolio.timeline.length;
        const score = scoreOf(measure(portfolio, prepared, train), objective, minTrades * share);
        if (score > (choices[fold]?.score ?? -Infinity)) choices[fold] = { combination, score };
      }
    }
    Atomics.add(board.counters, DONE, end - first);
  }
  return choices;
}
