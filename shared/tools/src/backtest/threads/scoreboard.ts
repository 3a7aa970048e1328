import type { Choice, Scored } from '@marketglass/backtest/sweep/search';
import type { Range } from '@marketglass/jobs/slices';

/** A tie goes to the earlier combination, so that the choice does not depend on how the work was split. */
const beats = (one: Choice, other: Choice | undefined) =>
  !other || one.score > other.score || (one.score === other.score && one.combination < other.combination);

/** The scores of a range of combinations, and its best for each fold, put together from parts that come in any order. */
export class Scoreboard implements Scored {
  readonly scores: Float64Array;
  readonly choices: (Choice | undefined)[] = [];
  readonly #first: number;
  done = 0;

  constructor({ from, to }: Range) {
    this.#first = from;
    this.scores = new Float64Array(to - from);
  }

  add({ from }: Range, { scores, choices }: Scored): void {
    this.scores.set(scores, from - this.#first);
    this.done += scores.length;
    for (const [fold, choice] of choices.entries()) {
      if (choice && beats(choice, this.choices[fold])) this.choices[fold] = choice;
    }
  }
}
