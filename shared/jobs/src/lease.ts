import { hash, randomUUID } from 'node:crypto';
import type { Runtime } from '@marketglass/core/runtime';
import type { SharedStore } from '@marketglass/core/shared-store';
import { cacheOf } from '@marketglass/store/cache';
import type { JobKey, JobProgress } from './job-records.ts';

/** How long after a process dies another may take its job up. */
const LEASE_MS = 5000;
/** A write costs far more on the disk. */
const RENEW_MS = { redis: 1000, disk: 2000 };

const HOLD = `
  local held = redis.call('GET', KEYS[1])
  if held and cjson.decode(held).holder ~= ARGV[1] then return held end
  redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])`;

interface LeaseOnDisk {
  holder: string;
  progress: JobProgress;
  endsAt: number;
}

/** One that ends too far ahead was written before the clock was set back. */
const isCurrent = ({ endsAt }: LeaseOnDisk) => endsAt > Date.now() && endsAt <= Date.now() + LEASE_MS;

/** Tells other processes that a job is being worked on, and how far it is. It is kept in Redis, or else on the disk. */
export class Lease {
  readonly renewMs: number;
  readonly #runtime: Runtime;
  readonly #key: string;
  readonly #holder = randomUUID();

  constructor(runtime: Runtime, { server, caller, id }: JobKey) {
    this.renewMs = runtime.sharedStore ? RENEW_MS.redis : RENEW_MS.disk;
    this.#runtime = runtime;
    this.#key = `job-lease:${hash('sha256', JSON.stringify([server, caller, id]))}`;
  }

  /** Takes or renews the lease. If another process has it, gives that process's progress. */
  hold(progress: JobProgress, lifeMs = LEASE_MS): Promise<JobProgress | undefined> {
    const redis = this.#runtime.sharedStore;
    return redis ? this.#holdInRedis(redis, progress, lifeMs) : this.#holdOnDisk(progress, lifeMs);
  }

  /** If Redis is out of reach, the lease runs out by itself. */
  async release(): Promise<void> {
    await this.hold({ progress: 0 }, 1).catch(() => {});
  }

  async #holdInRedis(redis: SharedStore, progress: JobProgress, lifeMs: number): Promise<JobProgress | undefined> {
    const value = JSON.stringify({ holder: this.#holder, progress });
    const held = await redis.eval(HOLD, 1, this.#key, this.#holder, value, lifeMs);
    return typeof held === 'string' ? JSON.parse(held).progress : undefined;
  }

  async #holdOnDisk(progress: JobProgress, lifeMs: number): Promise<JobProgress | undefined> {
    const holder = this.#holder;
    const lease = await cacheOf(this.#runtime).updateOnDisk<LeaseOnDisk>({ kind: 'jobs', key: this.#key }, (kept) =>
      kept && kept.holder !== holder && isCurrent(kept) ? kept : { holder, progress, endsAt: Date.now() + lifeMs },
    );
    return lease?.holder === holder ? undefined : lease?.progress;
  }
}
