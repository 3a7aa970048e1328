import { conclude } from '@marketglass/backtest/sweep/conclusion';
import type { Scored } from '@marketglass/backtest/sweep/search';
import type { Runtime } from '@marketglass/core/runtime';
import { withAbortOnFailure } from '@marketglass/jobs/abort-on-failure';
import { type Range, runInSlices } from '@marketglass/jobs/slices';
import { barsIn, type Pool, poolToRun } from './pool.ts';
import { Scoreboard } from './scoreboard.ts';
import type { SweepPlan, SweepTicket } from './sweep-routines.ts';

/** About how many bars a thread gets through in a slice, and how many are worth starting another thread for. */
const PACES = {
  rules: { sliceBars: 4_000_000, threadBars: 2_000_000 },
  pine: { sliceBars: 20_000, threadBars: 100_000 },
};
/** How many slices it takes for a thread to warm up, and so to show a sweep's true pace. */
const TRIAL_SLICES = 20;
const MAX_TRIAL_SHARE = 1 / 16;

const running = new Set<number>();
let lastId = 0;

/** One sweep on this process's threads. Call `close` when it is over, so that they drop its series. */
export class SweepOnThreads {
  /** The best pace of any slice so far. */
  msPerCombination = Infinity;
  readonly #id = ++lastId;
  readonly #pool: Pool;
  readonly #plan: SweepPlan;
  readonly #bars: number;
  readonly #firstSize: number;
  #tasksSent = 0;
  /** The most threads that have scored it at once. */
  #lanes = 1;

  constructor(runtime: Runtime, plan: SweepPlan) {
    this.#pool = poolToRun(runtime, plan.source, plan.sweep.study);
    this.#plan = plan;
    this.#bars = barsIn(plan.sweep.study);
    this.#firstSize = Math.ceil(PACES[plan.source.kind].sliceBars / this.#bars);
    running.add(this.#id);
  }

  /** How many combinations to score before `msPerCombination` can be trusted. */
  get trialSize(): number {
    return Math.ceil(Math.min(TRIAL_SLICES * this.#firstSize, MAX_TRIAL_SHARE * this.#plan.sweep.grid.combinations));
  }

  /** Scores a range in slices, which take turns with other calls' work. */
  async score(range: Range, board: Scoreboard, cancelled: AbortSignal): Promise<void> {
    const count = range.to - range.from;
    const worthwhile = Math.ceil((count * this.#bars) / PACES[this.#plan.source.kind].threadBars);
    const lanes = Math.min(this.#pool.threads, count, worthwhile);
    this.#lanes = Math.max(this.#lanes, lanes);
    const run = async (slice: Range, signal: AbortSignal) => {
      const scored = await this.#ask(lanes, (ticket) => this.#pool.runSlice('scoreSlice', [ticket, slice], signal));
      board.add(slice, scored);
      this.msPerCombination = Math.min(this.msPerCombination, scored.ms / scored.scores.length);
      return scored;
    };
    await runInSlices({ range, firstSize: this.#firstSize, lanes, run }, cancelled);
  }

  async scoreWhole(range: Range, signal: AbortSignal): Promise<Scored> {
    const board = new Scoreboard(range);
    await this.score(range, board, signal);
    return { scores: board.scores, choices: board.choices };
  }

  /** The tries are compared on a second thread meanwhile, if one has been working on the sweep and there is a winner. */
  async conclude({ scores, choices }: Scored, top: number, cancelled: AbortSignal) {
    const isAlone = this.#lanes === 1 || !scores.some(Number.isFinite);
    const [ranked, compared] = await withAbortOnFailure(cancelled, (signal) =>
      Promise.all([
        this.#ask(1, (ticket) => this.#pool.run('rank', [ticket, { scores, choices }, top, isAlone], signal)),
        isAlone ? undefined : this.#ask(1, (ticket) => this.#pool.run('compareTries', [ticket], signal)),
      ]),
    );
    return conclude(ranked.ranking, (compared ?? ranked).correlation);
  }

  close(): void {
    running.delete(this.#id);
  }

  /** The plan holds the candles, so it goes only with the first task of each lane, or to a thread that lacks it. */
  async #ask<Answer>(lanes: number, send: (ticket: SweepTicket) => Promise<Answer>) {
    const ticket = () => ({ id: this.#id, lastId, running: [this.#id, ...running] });
    const fromWarmThread = this.#tasksSent++ < lanes ? undefined : await send(ticket());
    const answer = fromWarmThread ?? (await send({ ...ticket(), plan: this.#plan }));
    if (!answer) throw new Error('a thread did not open the sweep that it was sent');
    return answer;
  }
}
