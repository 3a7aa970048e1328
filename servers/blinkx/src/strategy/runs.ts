import { CodedError } from '@marketglass/core/errors';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { LIMITS } from '../limits.ts';
import type { Installation } from '../sandbox/installation.ts';
import { loadSnapshot } from '../sandbox/snapshot.ts';
import { Run, type RunPlan } from './run.ts';

/** This process's runs, oldest first. */
class Runs {
  #runs: Run[] = [];
  #snapshot: Promise<Uint8Array> | undefined;
  readonly #lifetime = new AbortController();

  constructor(runtime: Runtime) {
    runtime.onClose(async () => {
      this.#lifetime.abort();
      for (const run of this.#runs) run.kill();
      await Promise.all(this.#runs.map((run) => run.ended));
    });
  }

  assertCapacity(): void {
    if (this.#runs.filter((run) => !run.endReason).length < LIMITS.runningAtOnce) return;
    const advice = 'Wait for one to end, or end one of yours with stop_strategy.';
    throw new CodedError(
      'limit_exceeded',
      `${LIMITS.runningAtOnce} strategies are running, which is the limit. ${advice}`,
    );
  }

  start(plan: Omit<RunPlan, 'snapshot'>): Run {
    this.assertCapacity();
    const run = new Run({ ...plan, snapshot: () => this.#sharedSnapshot(plan.installation) });
    this.#runs.push(run);
    this.#evictOldest(run);
    void run.ended.then(() => this.#evictOldest(run));
    return run;
  }

  of(caller: string): Run[] {
    return this.#runs.filter((run) => run.plan.caller === caller);
  }

  /** Another caller's run gets the same answer as none. */
  find(caller: string, id: string): Run {
    const run = this.of(caller).find((candidate) => candidate.id === id);
    if (run) return run;
    const advice = 'Only your own recent runs are kept, on the server that ran them. list_strategy_runs shows them.';
    throw new CodedError('not_found', `There is no run ${quote(id, 40)}. ${advice}`);
  }

  #sharedSnapshot(installation: Installation): Promise<Uint8Array> {
    this.#snapshot ??= loadSnapshot(installation, this.#lifetime.signal).catch((error: unknown) => {
      this.#snapshot = undefined;
      throw error;
    });
    return this.#snapshot;
  }

  #evictOldest(kept: Run): void {
    const isOver = () =>
      this.#runs.length > LIMITS.keptRuns ||
      this.#runs.reduce((total, run) => total + run.log.size, 0) > LIMITS.keptLogCharacters;
    for (const old of this.#runs.filter((run) => run.endReason && run !== kept)) {
      if (isOver()) this.#runs = this.#runs.filter((run) => run !== old);
    }
  }
}

export const runsOf = perRuntime((runtime) => new Runs(runtime));
