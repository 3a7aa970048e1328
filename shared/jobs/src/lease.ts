import { hash, randomUUID } from 'node:crypto';
import type { SharedStore } from '@marketglass/core/shared-store';
import type { JobKey, JobProgress } from './job-records.ts';

export const RENEW_MS = 1000;
/** How long after a replica dies another may take its job up. */
const LEASE_MS = 5 * RENEW_MS;

const HOLD = `
  local held = redis.call('GET', KEYS[1])
  if held and cjson.decode(held).holder ~= ARGV[1] then return held end
  redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])`;

/** Tells other replicas that a job is being worked on, and how far it is. Without Redis it is always granted. */
export class Lease {
  readonly #store: SharedStore | undefined;
  readonly #key: string;
  readonly #holder = randomUUID();

  constructor(store: SharedStore | undefined, { server, caller, id }: JobKey) {
    this.#store = store;
    this.#key = `job-lease:${hash('sha256', JSON.stringify([server, caller, id]))}`;
  }

  /** Takes or renews the lease. If another replica has it, gives that replica's progress. */
  async hold(progress: JobProgress, lifeMs = LEASE_MS): Promise<JobProgress | undefined> {
    const value = JSON.stringify({ holder: this.#holder, progress });
    const held = await this.#store?.eval(HOLD, 1, this.#key, this.#holder, value, lifeMs);
    return typeof held === 'string' ? JSON.parse(held).progress : undefined;
  }

  /** If Redis is out of reach, the lease runs out by itself. */
  async release(): Promise<void> {
    await this.hold({ progress: 0 }, 1).catch(() => {});
  }
}
