import { randomBytes } from 'node:crypto';
import { sleep, untilAborted } from '@marketglass/core/call-scope';
import { CodedError } from '@marketglass/core/errors';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { isoTime } from '@marketglass/core/time';
import {
  type EndedJob,
  type Ending,
  type JobKey,
  type JobProgress,
  JobRecords,
  type JobRequest,
} from './job-records.ts';
import { Lease } from './lease.ts';
import { RunningJob, type Work } from './running-job.ts';

const MAX_JOBS = 200;
const MAX_JOBS_A_CALLER = 100;
/** A job that is cut off more often than this may be what ends the server. */
const MAX_RESTARTS = 3;
/** How often a wait looks at a job that another process has. */
const POLL_MS = 200;

export type { Work };

export type JobState = EndedJob | ({ status: 'running' } & JobProgress);

export const newJobId = () => `job_${randomBytes(12).toString('hex')}`;

const nameOf = ({ caller, id }: JobKey) => JSON.stringify([caller, id]);

const CUT_OFF_FOR_GOOD: Ending = {
  status: 'failed',
  code: 'not_ready',
  retryable: true,
  message: 'The job was cut off by a restart of the server and cannot go on. Make the call again.',
};

function outOfReach(): never {
  throw new CodedError('not_ready', 'Redis, which holds the jobs, is out of reach. Ask again shortly.');
}

/** Gives undefined if the job is still running after `ms`. */
async function endWithin(job: RunningJob, ms: number, signal: AbortSignal): Promise<EndedJob | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, ms, undefined);
  });
  return await untilAborted(Promise.race([job.ended, late]), signal).finally(() => clearTimeout(timer));
}

/** One server's long calls. A job whose process has gone is taken up by whichever process is next asked about it. */
class Jobs {
  readonly #runtime: Runtime;
  readonly #running = new Map<string, RunningJob>();
  /** The caller of each long call in progress, whether or not it has become a job. */
  readonly #callers: string[] = [];

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    runtime.onClose(async () => {
      for (const job of this.#running.values()) job.cutOff();
      await this.whenIdle();
    });
  }

  /** Runs a long call, or refuses it at once if too many are in progress. */
  async inQueue<T>(caller: string, work: () => Promise<T>): Promise<T> {
    const leave = this.#enter(caller);
    return await work().finally(leave);
  }

  /** Begins a job and waits a while for it. One that ends in that time leaves nothing in the store. */
  async start(key: JobKey, call: Pick<JobRequest, 'tool' | 'args'>, work: Work, waitMs: number, signal: AbortSignal) {
    const job = this.#launch(key, { ...call, createdAt: isoTime(Date.now()), restarts: 0 }, work);
    try {
      const ended = waitMs > 0 ? await endWithin(job, waitMs, signal) : undefined;
      if (ended) return ended;
      await untilAborted(job.publish(), signal);
      return { status: 'running', ...job.progress } satisfies JobState;
    } catch (error) {
      // The caller has left without the id, so nobody could ever ask for the result.
      job.cancel();
      throw error;
    }
  }

  /** Undefined if this caller has no such job. */
  async find(key: JobKey): Promise<JobRequest | undefined> {
    const request = this.#running.get(nameOf(key))?.request ?? (await this.#recordsOf(key).readRequest());
    // The store gives nothing, and no error, while Redis is down.
    if (!request) await this.#runtime.sharedStore?.get('reach').catch(outOfReach);
    return request;
  }

  endingOf(key: JobKey): Promise<EndedJob | undefined> {
    return this.#recordsOf(key).readEnding();
  }

  /** Gives a job's state once it has ended, or after `waitMs`. */
  async follow(key: JobKey, request: JobRequest, work: Work, waitMs: number, signal: AbortSignal): Promise<JobState> {
    const until = performance.now() + waitMs;
    for (;;) {
      const found = this.#running.get(nameOf(key)) ?? (await this.#takeUp(key, request, work));
      const leftMs = Math.max(0, until - performance.now());
      if (found instanceof RunningJob) {
        return (await endWithin(found, leftMs, signal)) ?? { status: 'running', ...found.progress };
      }
      if (found.status !== 'running' || leftMs === 0) return found;
      await sleep(Math.min(POLL_MS, leftMs));
    }
  }

  /** A job that has already ended stays as it is. */
  async cancel(key: JobKey, request: JobRequest): Promise<JobState> {
    const job = this.#running.get(nameOf(key));
    job?.cancel();
    const ended = (await job?.ended) ?? (await this.endingOf(key));
    if (ended) return ended;
    const elsewhere = await new Lease(this.#runtime, key).hold({ progress: 0 }).catch(outOfReach);
    return await this.#end(key, request, { status: 'cancelled', progress: 0, ...elsewhere });
  }

  get count(): number {
    return this.#running.size;
  }

  async whenIdle(): Promise<void> {
    await Promise.all([...this.#running.values()].map(({ ended }) => ended));
  }

  /** For a job that this process does not have: its ending, its state in another process, or a new run of it here. */
  async #takeUp(key: JobKey, request: JobRequest, work: Work): Promise<RunningJob | JobState> {
    const ended = await this.endingOf(key);
    if (ended) return ended;
    const lease = new Lease(this.#runtime, key);
    const elsewhere = await lease.hold({ progress: 0 }).catch(outOfReach);
    if (elsewhere) return { status: 'running', ...elsewhere };
    // Its holder may have ended it just before letting go, and another call may have taken it up here.
    const found = (await this.endingOf(key)) ?? this.#running.get(nameOf(key));
    if (found) return found;
    if (!request.args || request.restarts >= MAX_RESTARTS) return await this.#end(key, request, CUT_OFF_FOR_GOOD);
    const job = this.#launch(key, { ...request, restarts: request.restarts + 1 }, work, lease);
    await job.publish();
    return job;
  }

  async #end(key: JobKey, request: JobRequest, ending: Ending): Promise<EndedJob> {
    const ended = { ...ending, endedAt: isoTime(Date.now()) };
    await this.#recordsOf(key).keepEnding(request, ended);
    return ended;
  }

  #launch(key: JobKey, request: JobRequest, work: Work, lease?: Lease): RunningJob {
    const leave = this.#enter(key.caller);
    const job = new RunningJob(this.#runtime, key, request, work, lease);
    this.#running.set(nameOf(key), job);
    void job.ended.then(() => {
      this.#running.delete(nameOf(key));
      leave();
    });
    return job;
  }

  #enter(caller: string): () => void {
    const refuse = (problem: string) =>
      new CodedError('rate_limited', `${problem}, which is the limit. Wait for one to end, or cancel one.`, {
        retryAfterMs: 1000,
      });
    if (this.#callers.filter((name) => name === caller).length >= MAX_JOBS_A_CALLER) {
      throw refuse(`You already have ${MAX_JOBS_A_CALLER} sweeps or screens in progress`);
    }
    if (this.#callers.length >= MAX_JOBS) throw refuse(`The server has ${MAX_JOBS} sweeps or screens in progress`);
    this.#callers.push(caller);
    return () => void this.#callers.splice(this.#callers.indexOf(caller), 1);
  }

  #recordsOf(key: JobKey): JobRecords {
    return new JobRecords(this.#runtime, key);
  }
}

export const jobsOf = perRuntime((runtime) => new Jobs(runtime));
