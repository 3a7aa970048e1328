import { setTimeout as delay } from 'node:timers/promises';
import { CodedError } from '@marketglass/core/errors';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { quote } from '@marketglass/core/secrets';
import { SECOND } from '@marketglass/core/time';
import { LIMITS } from '../limits.ts';
import type { Installation } from '../sandbox/installation.ts';
import { loadSnapshot } from '../sandbox/snapshot.ts';
import { Run, type RunPlan } from './run.ts';
import { type Log, lastingPartOf } from './run-log.ts';
import { type RunRecord, type RunSummary, recordOf, summaryOf } from './run-record.ts';
import { newestOf, storedRun, storedSummaries, storeRun } from './run-store.ts';

interface ActiveRun {
  run: Run;
  /** Settles once the run has ended and is stored. */
  kept: Promise<void>;
}

interface FinishedRun {
  caller: string;
  record: RunRecord;
  lastingLog: Log;
}

/** This process's runs. A finished one is only a record, which also goes to the store. */
class Runs {
  readonly #runtime: Runtime;
  readonly #active = new Map<string, ActiveRun>();
  /** Oldest first. */
  #finished: FinishedRun[] = [];
  #snapshot: Promise<Uint8Array> | undefined;
  readonly #lifetime = new AbortController();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.onClose(async () => {
      this.#lifetime.abort();
      const active = [...this.#active.values()];
      for (const { run } of active) run.kill();
      await Promise.allSettled(active.map(({ kept }) => kept));
    });
  }

  assertCapacity(): void {
    if ([...this.#active.values()].filter(({ run }) => !run.endReason).length < LIMITS.runningAtOnce) return;
    const advice = 'Wait for one to end, or end one of yours with stop_strategy.';
    throw new CodedError(
      'limit_exceeded',
      `${LIMITS.runningAtOnce} strategies are running, which is the limit. ${advice}`,
    );
  }

  /** Returns the new run's id. */
  start(plan: Omit<RunPlan, 'snapshot'>): string {
    this.assertCapacity();
    const run = new Run({ ...plan, snapshot: () => this.#sharedSnapshot(plan.installation) });
    const kept = run.ended.then(() => this.#keep(run));
    // A failure to keep the run is given to whoever waits for it, and there may be nobody.
    kept.catch(() => {});
    this.#active.set(run.id, { run, kept });
    return run.id;
  }

  /** Tells a run to stop, if it is still going. */
  stop(caller: string, id: string): void {
    this.#activeRun(caller, id)?.run.stop('stop_strategy');
  }

  async waitForEnd(caller: string, id: string, seconds: number, signal?: AbortSignal): Promise<void> {
    const active = this.#activeRun(caller, id);
    if (!active) return;
    const done = new AbortController();
    const signals = signal ? [signal, done.signal] : [done.signal];
    const timeUp = delay(seconds * SECOND, undefined, { signal: AbortSignal.any(signals) });
    await Promise.race([active.kept, timeUp.catch(() => {})]).finally(() => done.abort());
  }

  /** Another caller's run gets the same answer as none. */
  async find(caller: string, id: string): Promise<RunRecord> {
    const active = this.#activeRun(caller, id);
    if (active) return recordOf(active.run);
    const recent = this.#finished.find((run) => run.caller === caller && run.record.summary.id === id);
    const record = recent?.record ?? (await storedRun(this.#runtime, caller, id));
    if (record) return record;
    const life = this.#runtime.disk || this.#runtime.sharedStore ? 'for up to 30 days' : 'until the server restarts';
    const advice = `Only your own runs are kept, ${life}. list_strategy_runs shows them.`;
    throw new CodedError('not_found', `There is no run ${quote(id, 40)}. ${advice}`);
  }

  async list(caller: string): Promise<RunSummary[]> {
    const active = [...this.#active.values()].filter(({ run }) => run.plan.caller === caller);
    const finished = this.#finished.filter((run) => run.caller === caller);
    return newestOf(
      active.map(({ run }) => summaryOf(run)),
      finished.map(({ record }) => record.summary),
      await storedSummaries(this.#runtime, caller),
    );
  }

  #activeRun(caller: string, id: string): ActiveRun | undefined {
    const active = this.#active.get(id);
    return active?.run.plan.caller === caller ? active : undefined;
  }

  #sharedSnapshot(installation: Installation): Promise<Uint8Array> {
    this.#snapshot ??= loadSnapshot(installation, this.#lifetime.signal).catch((error: unknown) => {
      this.#snapshot = undefined;
      throw error;
    });
    return this.#snapshot;
  }

  async #keep(run: Run): Promise<void> {
    const { caller } = run.plan;
    try {
      const record = recordOf(run);
      const lastingLog = lastingPartOf(record.log);
      this.#finished = [...this.#finished, { caller, record, lastingLog }].slice(-LIMITS.keptRuns);
      // A long log makes room by cutting earlier long logs, and never by evicting a run.
      const withLongLogs = this.#finished.filter((kept) => kept.record.log !== kept.lastingLog);
      for (const kept of withLongLogs.slice(0, -LIMITS.wholeLongLogs))
        kept.record = { ...kept.record, log: kept.lastingLog };
      await storeRun(this.#runtime, caller, { ...record, log: lastingLog });
    } finally {
      this.#active.delete(run.id);
    }
  }
}

export const runsOf = perRuntime((runtime) => new Runs(runtime));
