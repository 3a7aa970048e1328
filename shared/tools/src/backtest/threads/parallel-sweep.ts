import type { Scored } from '@marketglass/backtest/sweep/search';
import type { ToolContext } from '@marketglass/toolkit/tool';
import type { Pool } from './pool.ts';
import { Scoreboard, SweepOnThreads } from './sweep-on-threads.ts';
import type { SweepPlan } from './sweep-routines.ts';

const PROGRESS_MS = 200;

interface SweepRequest {
  pool: Pool;
  plan: SweepPlan;
  /** How many of the best combinations to report. */
  top: number;
}

/** Scores every combination of a sweep, and then judges the winner. */
export async function sweepInParallel({ pool, plan, top }: SweepRequest, context: ToolContext<unknown>) {
  const { signal } = context;
  const total = plan.sweep.grid.combinations;
  const whole = { from: 0, to: total };
  const board = new Scoreboard(whole);
  const report = () =>
    context.reportProgress({ progress: board.done, total, message: `${board.done} of ${total} combinations` });
  report();
  const reporting = setInterval(report, PROGRESS_MS);
  const threads = new SweepOnThreads(pool, plan);
  try {
    await threads.score(whole, (from: number, scored: Scored) => board.add(from, scored), signal);
    report();
    return { conclusion: await threads.conclude(board, top, signal), scores: board.scores };
  } finally {
    clearInterval(reporting);
    threads.close();
  }
}
