import type { Choice, Scored } from '@marketglass/backtest/sweep/search';
import { type Range, runInSlices } from '@marketglass/jobs/slices';
import type { Pool } from './pool.ts';
import type { SweepPlan, SweepTicket } from './sweep-routines.ts';

/** About how many bars a thread gets through in a slice, and how many are worth starting another thread for. */
const PACES = {
  rules: { sliceBars: 4_000_000, threadBars: 2_000_000 },
  pine: { sliceBars: 20_000, threadBars: 100_000 },
};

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

  add(from: number, { scores, choices }: Scored): void {
    this.scores.set(scores, from - this.#first);
    this.done += scores.length;
    for (const [fold, choice] of choices.entries()) {
      if (choice && beats(choice, this.choices[fold])) this.choices[fold] = choice;
    }
  }
}

/** A tie goes to the earlier combination, so that the choice does not depend on how the work was split. */
const beats = (one: Choice, other: Choice | undefined) =>
  !other || one.score > other.score || (one.score === other.score && one.combination < other.combination);

export const barsOf = ({ sweep }: SweepPlan) =>
  sweep.study.markets.reduce((sum, market) => sum + market.bars.time.length, 0);

const running = new Set<number>();
let lastId = 0;

/** One sweep on this process's threads. Call `close` when it is over, so that they drop its series. */
export class SweepOnThreads {
  readonly #id = ++lastId;
  readonly #pool: Pool;
  readonly #plan: SweepPlan;
  #tasksSent = 0;

  constructor(pool: Pool, plan: SweepPlan) {
    this.#pool = pool;
    this.#plan = plan;
    running.add(this.#id);
  }

  /** Scores a range in slices, which take turns with other calls' work. */
  async score(range: Range, onScored: (from: number, scored: Scored) => void, cancelled: AbortSignal): Promise<void> {
    const { sliceBars, threadBars } = PACES[this.#plan.source.kind];
    const bars = barsOf(this.#plan);
    const count = range.to - range.from;
    const lanes = Math.min(this.#pool.threads, count, Math.ceil((count * bars) / threadBars));
    const run = async (slice: Range, signal: AbortSignal) => {
      const scored = await this.#ask(lanes, (ticket) => this.#pool.runSlice('scoreSlice', [ticket, slice], signal));
      onScored(slice.from, scored);
      return scored;
    };
    await runInSlices({ range, firstSize: Math.ceil(sliceBars / bars), lanes, run }, cancelled);
  }

  conclude({ scores, choices }: Scored, top: number, signal: AbortSignal) {
    return this.#ask(1, (ticket) => this.#pool.run('conclude', [ticket, { scores, choices }, top], signal));
  }

  close(): void {
    running.delete(this.#id);
  }

  /** The plan holds the candles, so it goes only with the first task of each lane, or to a thread that lacks it. */
  async #ask<Answer>(lanes: number, send: (ticket: SweepTicket) => Promise<Answer>) {
    const ticket = { id: this.#id, running: [...running] };
    const fromWarmThread = this.#tasksSent++ < lanes ? undefined : await send(ticket);
    const answer = fromWarmThread ?? (await send({ ...ticket, running: [...running], plan: this.#plan }));
    if (!answer) throw new Error('a thread did not open the sweep that it was sent');
    return answer;
  }
}
