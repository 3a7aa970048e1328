import { setTimeout } from 'node:timers/promises';
import { currentScope } from '@marketglass/core/call-scope';
import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { lazy } from '@marketglass/core/lazy';
import { perRuntime, type Runtime } from '@marketglass/core/runtime';
import { openRedis } from '@marketglass/store/redis-connection';
import { Queue } from 'bullmq';
import { CutOff } from '../cut-off.ts';
import type { Range } from '../slices.ts';
import type { QueuedSlice, SliceFailure } from './messages.ts';
import { queueNames } from './names.ts';
import { type Link, Posting } from './posting.ts';

/** About how long a slice takes one thread. A shorter one would spend much of its time on the way. */
const SLICE_MS = 200;
const MAX_SLICES = 4000;
const LATE_SLICES = 4;
const POLL_MS = 25;
/** After this long with no result, the server checks that there are workers, and that Redis still has the slices. */
const CHECK_MS = 1000;
/** After this long with no result, the server works too. A worker may be alive and yet never finish a slice. */
const PATIENCE_MS = 5000;
/** These may come from the worker's machine and not from the work, so the server tries the slice itself. */
const DOUBTFUL_FAILURES: ErrorCode[] = ['internal', 'limit_exceeded'];

const CONNECTION = {
  // No sweep waits for Redis: it goes on with the server's own threads.
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  autoResendUnfulfilledCommands: false,
  connectTimeout: 2000,
  socketTimeout: 10_000,
  disconnectTimeout: 0,
};

interface SharedWork<Value> {
  jobId: string | undefined;
  plan: object;
  data: object;
  range: Range;
  /** About how long one item takes one thread. */
  msPerItem: number;
  /** Does a slice on this server, for when no worker can. */
  runHere(slice: Range): Promise<Value>;
  /** Is called once for each slice. */
  onDone(slice: Range, value: Value): void;
}

/** The slices by their first item. The last ones are a quarter of the size, so that the workers end together. */
function cut(range: Range, size: number): Map<number, Range> {
  const slices = new Map<number, Range>();
  for (let from = range.from; from < range.to; ) {
    const isLate = range.to - from <= LATE_SLICES * size;
    const to = Math.min(range.to, from + (isLate ? Math.ceil(size / 4) : size));
    slices.set(from, { from, to });
    from = to;
  }
  return slices;
}

function redo<Value>(work: SharedWork<Value>, slice: Range, { code, message }: SliceFailure): Promise<Value> {
  if (!DOUBTFUL_FAILURES.includes(code)) throw new CodedError(code, message);
  return work.runHere(slice);
}

/** A server's side of the queue. */
class Dispatcher {
  readonly #link;
  /** The caller of each piece of work on the queue. */
  readonly #callers: (string | undefined)[] = [];
  readonly #withdrawals = new Set<Promise<unknown>>();

  constructor({ redisUrl = '', onClose }: Runtime) {
    this.#link = lazy(async (): Promise<Link> => {
      // The server's other connection reports an outage.
      const [redis, names] = await Promise.all([openRedis(redisUrl, CONNECTION, () => {}), queueNames()]);
      const startsOffline = { skipVersionCheck: true, skipWaitingForReady: true, skipMetasUpdate: true };
      const queue = new Queue<QueuedSlice>(names.queue, { connection: redis, prefix: names.prefix, ...startsOffline });
      return { redis, names, queue: queue.on('error', () => {}) };
    });
    onClose(async () => {
      const link = await this.#link.ifStarted();
      await Promise.all(this.#withdrawals);
      link?.redis.disconnect();
    });
  }

  async hasWorkers(): Promise<boolean> {
    const { redis, names } = await this.#link();
    return (await redis.exists(names.workers).catch(() => 0)) === 1;
  }

  /** Has the workers do a range in slices. Whenever none come back, the server does the slices itself. */
  async share<Value>(work: SharedWork<Value>, signal: AbortSignal): Promise<void> {
    const { caller } = currentScope();
    const { range } = work;
    const posting = new Posting(await this.#link(), work.jobId, work.plan, work.data);
    const size = Math.ceil(Math.max(SLICE_MS / work.msPerItem, (range.to - range.from) / MAX_SLICES));
    const unfinished = cut(range, await posting.settleSliceSize(size).catch(() => size));
    const slices = [...unfinished.values()];
    this.#callers.push(caller);
    try {
      await this.#finish(work, posting, unfinished, signal);
    } finally {
      this.#callers.splice(this.#callers.indexOf(caller), 1);
      // The workers go on with a job whose server is stopping.
      if (!(signal.reason instanceof CutOff)) this.#withdraw(posting, slices);
    }
  }

  async #finish<Value>(work: SharedWork<Value>, posting: Posting, unfinished: Map<number, Range>, signal: AbortSignal) {
    const accept = (slice: Range, value: Value) => {
      unfinished.delete(slice.from);
      work.onDone(slice, value);
    };
    let isQueued = false;
    let checkAt = 0;
    let heardAt = performance.now();
    while (unfinished.size > 0) {
      signal.throwIfAborted();
      for (const result of await posting.collect().catch(() => [])) {
        const slice = unfinished.get(result.from);
        if (slice?.to !== result.to) continue;
        accept(slice, 'value' in result ? (result.value as Value) : await redo(work, slice, result));
        heardAt = performance.now();
        if (isQueued) checkAt = heardAt + CHECK_MS;
      }
      const slices = [...unfinished.values()];
      const last = slices.at(-1);
      if (!last) return;
      if (performance.now() >= checkAt) {
        isQueued = await this.#offer(posting, slices);
        checkAt = performance.now() + CHECK_MS;
      }
      // Workers that come back start from the front.
      if (isQueued && performance.now() - heardAt < PATIENCE_MS) await setTimeout(POLL_MS);
      else accept(last, await work.runHere(last));
    }
  }

  /** Whether workers have the slices. A caller's pieces of work share that caller's turns. */
  async #offer(posting: Posting, slices: Range[]): Promise<boolean> {
    if (!(await this.hasWorkers())) return false;
    const stride = this.#callers.filter((caller) => caller === currentScope().caller).length;
    return await posting.ensureQueued(slices, stride).then(
      () => true,
      () => false,
    );
  }

  /** No call waits for this. If it fails, the offer expires, and the next worker drops the slices. */
  #withdraw(posting: Posting, slices: Range[]): void {
    const withdrawal: Promise<unknown> = posting
      .withdraw(slices)
      .catch(() => {})
      .then(() => this.#withdrawals.delete(withdrawal));
    this.#withdrawals.add(withdrawal);
  }
}

export const dispatcherOf = perRuntime((runtime) => new Dispatcher(runtime));
