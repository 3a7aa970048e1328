import type { Scored } from '@marketglass/backtest/sweep/search';
import type { Sweep } from '@marketglass/backtest/sweep/sweep';
import { holdsSecret } from '@marketglass/core/secrets';
import type { ToolContext } from '@marketglass/toolkit/tool';
import { Scoreboard } from './scoreboard.ts';
import { SweepOnThreads } from './sweep-on-threads.ts';
import type { SweepPlan } from './sweep-routines.ts';

const PROGRESS_MS = 200;
/** A sweep that would take one thread less than this is done before workers could help. */
const MIN_SHARED_MS = 500;

/** A plan as it goes to workers. Its study goes apart, since many sweeps may have the same one. */
export type QueuedPlan = Omit<SweepPlan, 'sweep'> & { sweep: Omit<Sweep, 'study'> };

interface SweepRequest {
  plan: SweepPlan;
  /** How many of the best combinations to report. */
  top: number;
}

/** A key may have been typed into a script, an input or a name, and none may reach Redis. */
const hasKey = (plan: SweepPlan) =>
  holdsSecret(JSON.stringify(plan, (_name, value: unknown) => (value instanceof Float64Array ? null : value)));

/** The server scores the first few combinations itself. That shows whether the rest is worth sharing, and how to cut it. */
async function scoreWithWorkers(
  plan: SweepPlan,
  threads: SweepOnThreads,
  board: Scoreboard,
  context: ToolContext<unknown>,
) {
  const { runtime, signal, jobId } = context;
  const rest = { from: threads.trialSize, to: plan.sweep.grid.combinations };
  await threads.score({ from: 0, to: rest.from }, board, signal);
  const msPerItem = threads.msPerCombination;
  const isShareable = msPerItem * (rest.to - rest.from) >= MIN_SHARED_MS && !hasKey(plan);
  const dispatcher = isShareable && (await import('@marketglass/jobs/queue/dispatcher')).dispatcherOf(runtime);
  if (!dispatcher || !(await dispatcher.hasWorkers())) return await threads.score(rest, board, signal);
  const { study, ...sweep } = plan.sweep;
  await dispatcher.share<Scored>(
    {
      jobId,
      plan: { source: plan.source, sweep } satisfies QueuedPlan,
      data: study,
      range: rest,
      msPerItem,
      runHere: (slice) => threads.scoreWhole(slice, signal),
      onDone: (slice, scored) => board.add(slice, scored),
    },
    signal,
  );
}

/** Scores every combination of a sweep, and then judges the winner. */
export async function sweepInParallel({ plan, top }: SweepRequest, context: ToolContext<unknown>) {
  const { runtime, signal } = context;
  const total = plan.sweep.grid.combinations;
  const whole = { from: 0, to: total };
  const board = new Scoreboard(whole);
  const report = () =>
    context.reportProgress({ progress: board.done, total, message: `${board.done} of ${total} combinations` });
  report();
  const reporting = setInterval(report, PROGRESS_MS);
  const threads = new SweepOnThreads(runtime, plan);
  try {
    await (runtime.redisUrl ? scoreWithWorkers(plan, threads, board, context) : threads.score(whole, board, signal));
    report();
    return { conclusion: await threads.conclude(board, top, signal), scores: board.scores };
  } finally {
    clearInterval(reporting);
    threads.close();
  }
}
