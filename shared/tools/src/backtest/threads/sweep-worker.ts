import type { Study } from '@marketglass/backtest/simulation/study';
import type { Runtime } from '@marketglass/core/runtime';
import { type OpenWork, serveQueue } from '@marketglass/jobs/queue/worker';
import { log } from '@marketglass/toolkit/log';
import type { QueuedPlan } from './parallel-sweep.ts';
import { poolOf } from './pool.ts';
import { SweepOnThreads } from './sweep-on-threads.ts';

/** Scores slices of any server's sweeps. A strategy arrives as source, which is compiled under the usual limits. */
export function serveSweeps(runtime: Runtime, stopped: Promise<void>): Promise<void> {
  const { signal } = new AbortController();
  function open(plan: unknown, study: unknown): OpenWork {
    const { source, sweep } = plan as QueuedPlan;
    const threads = new SweepOnThreads(runtime, { source, sweep: { ...sweep, study: study as Study } });
    return { run: (slice) => threads.scoreWhole(slice, signal), close: () => threads.close() };
  }
  return serveQueue({ redisUrl: runtime.redisUrl ?? '', threads: poolOf(runtime).threads, open, log }, stopped);
}
