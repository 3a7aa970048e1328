import type { Strategy } from '../strategy/strategy.ts';
import { Evaluator } from './evaluator.ts';
import type { Sweep } from './sweep.ts';

/** The best combination on one training span. */
export interface Choice {
  combination: number;
  score: number;
}

/** What a range of combinations gave: a score for each, and the range's best for each fold. */
export interface Scored {
  scores: Float64Array;
  choices: (Choice | undefined)[];
}

/** Scores a sweep's combinations on one thread. No score depends on what was scored before it. */
export class Search {
  readonly strategy: Strategy;
  readonly sweep: Sweep;
  readonly evaluator: Evaluator;

  constructor(strategy: Strategy, sweep: Sweep) {
    this.strategy = strategy;
    this.sweep = sweep;
    this.evaluator = new Evaluator(strategy, sweep);
  }

  /** Scores the combinations from `from` to before `to`. */
  score(from: number, to: number): Scored {
    const { evaluator } = this;
    const { minTrades, folds } = this.sweep;
    const { portfolio } = evaluator;
    const scores = new Float64Array(to - from);
    const choices = folds.map((): Choice | undefined => undefined);
    for (let combination = from; combination < to; combination++) {
      const prepared = evaluator.prepare(combination);
      scores[combination - from] = evaluator.score(prepared, portfolio.window, minTrades);
      for (const [fold, { train }] of folds.entries()) {
        const share = (train.to - train.from) / portfolio.timeline.length;
        const score = evaluator.score(prepared, train, minTrades * share);
        if (score > (choices[fold]?.score ?? -Infinity)) choices[fold] = { combination, score };
      }
    }
    return { scores, choices };
  }
}
