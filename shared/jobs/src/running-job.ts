import { CodedError, messageOf } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { redact } from '@marketglass/core/secrets';
import { isoTime } from '@marketglass/core/time';
import { CutOff } from './cut-off.ts';
import {
  type EndedJob,
  type Ending,
  type JobKey,
  type JobProgress,
  JobRecords,
  type JobRequest,
} from './job-records.ts';
import { Lease } from './lease.ts';

interface JobControls {
  jobId: string;
  signal: AbortSignal;
  reportProgress(update: JobProgress): void;
}

/** Its result must survive a trip through JSON. */
export type Work = (args: Record<string, unknown>, controls: JobControls) => Promise<unknown>;

function failureOf(error: unknown): Ending {
  const { code, retryable } = error instanceof CodedError ? error : ({ code: 'internal', retryable: false } as const);
  return { status: 'failed', code, retryable, message: redact(messageOf(error)) };
}

/** A job that this process works on. Nothing of it is stored until `publish` is called. */
export class RunningJob {
  progress: JobProgress = { progress: 0 };
  /** Resolves when the ending has been stored, or to undefined if the job was cut off. */
  readonly ended: Promise<EndedJob | undefined>;
  readonly request: JobRequest;
  readonly #records: JobRecords;
  readonly #lease: Lease;
  readonly #stop = new AbortController();
  #published: Promise<void> | undefined;
  #heartbeat: NodeJS.Timeout | undefined;
  #endedElsewhere: EndedJob | undefined;

  constructor(runtime: Runtime, key: JobKey, request: JobRequest, work: Work, lease = new Lease(runtime, key)) {
    this.request = request;
    this.#records = new JobRecords(runtime, key);
    this.#lease = lease;
    this.ended = this.#run(key.id, work);
  }

  /** Makes the job known to other processes. Call it before its id is given out. */
  publish(): Promise<void> {
    this.#heartbeat ??= setInterval(() => void this.#beat(), this.#lease.renewMs).unref();
    this.#published ??= this.#renew().then(() => this.#records.keepRequest(this.request));
    return this.#published;
  }

  cancel(): void {
    this.#stop.abort(new CodedError('timeout', 'The job was cancelled.'));
  }

  cutOff(): void {
    this.#stop.abort(new CutOff());
  }

  async #run(jobId: string, work: Work): Promise<EndedJob | undefined> {
    const { signal } = this.#stop;
    const reportProgress = (update: JobProgress) => {
      this.progress = update;
    };
    const ending = await work(this.request.args ?? {}, { jobId, signal, reportProgress }).then(
      (result): Ending => ({ status: 'completed', result }),
      (error: unknown): Ending => (signal.aborted ? { status: 'cancelled', ...this.progress } : failureOf(error)),
    );
    const isCutOff = signal.reason instanceof CutOff && ending.status === 'cancelled';
    const ended = isCutOff ? undefined : (this.#endedElsewhere ?? { ...ending, endedAt: isoTime(Date.now()) });
    if (!this.#published) return ended;
    await this.#published;
    if (ended) await this.#records.keepEnding(this.request, ended);
    clearInterval(this.#heartbeat);
    await this.#lease.release();
    return ended;
  }

  /** While Redis is out of reach the work goes on. At worst another replica does it too, with the same result. */
  async #renew(): Promise<void> {
    await this.#lease.hold(this.progress).catch(() => {});
  }

  /** Another process may have cancelled the job, or finished it first. */
  async #beat(): Promise<void> {
    await this.#renew();
    this.#endedElsewhere ??= await this.#records.readEnding();
    if (this.#endedElsewhere) this.cancel();
  }
}
