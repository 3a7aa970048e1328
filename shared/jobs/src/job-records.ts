import type { ErrorCode } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { holdsSecret } from '@marketglass/core/secrets';
import { cacheOf } from '@marketglass/store/cache';

/** A job is found only by the caller that began it, on a server of the same name. */
export interface JobKey {
  server: string;
  caller: string;
  id: string;
}

export interface JobProgress {
  progress: number;
  total?: number | undefined;
  message?: string | undefined;
}

/** What another process needs to take a job up. */
export interface JobRequest {
  tool: string;
  createdAt: string;
  restarts: number;
  /** Left out once the job has ended, and when they hold a key. */
  args?: Record<string, unknown> | undefined;
}

export type Ending =
  | { status: 'completed'; result: unknown }
  | { status: 'failed'; code: ErrorCode; message: string; retryable: boolean }
  | ({ status: 'cancelled' } & JobProgress);

export type EndedJob = Ending & { endedAt: string };

/** A job's two entries in the store. Its ending is written once, so a copy of it in memory is never out of date. */
export class JobRecords {
  readonly #runtime: Runtime;
  readonly #name: string;

  constructor(runtime: Runtime, { server, caller, id }: JobKey) {
    this.#runtime = runtime;
    this.#name = JSON.stringify([server, caller, id]);
  }

  readRequest() {
    return cacheOf(this.#runtime).get<JobRequest>(this.#slot('request'));
  }

  readEnding() {
    return cacheOf(this.#runtime).get<EndedJob>(this.#slot('ending'));
  }

  keepRequest(request: JobRequest): Promise<void> {
    const args = holdsSecret(JSON.stringify(request)) ? undefined : request.args;
    return cacheOf(this.#runtime).set(this.#slot('request'), { ...request, args });
  }

  /** The arguments may hold megabytes of candles, so they are dropped. */
  async keepEnding(request: JobRequest, ending: EndedJob): Promise<void> {
    await cacheOf(this.#runtime).set(this.#slot('ending'), ending);
    await this.keepRequest({ ...request, args: undefined });
  }

  #slot(part: string) {
    return { kind: 'jobs', key: `job-${part} ${this.#name}` } as const;
  }
}
