// Finished runs in the disk store and Redis, where they outlive the server. A strategy's code is not among what is kept.
import { uniqueBy } from '@marketglass/core/collections';
import type { Runtime } from '@marketglass/core/runtime';
import { withoutSecrets } from '@marketglass/core/secrets';
import { cacheOf } from '@marketglass/store/cache';
import { KINDS } from '@marketglass/store/kinds';
import { LIMITS } from '../limits.ts';
import type { RunRecord, RunSummary } from './run-record.ts';

const { format, lifeMs } = KINDS.strategies;

/** Redis does not check a kind's format, so the key holds it too. */
const slotOf = (caller: string, name: string) =>
  ({ kind: 'strategies', key: `strategy-run ${JSON.stringify([format, caller, name])}` }) as const;

/** The list has the one name that no run can have. */
const listSlotOf = (caller: string) => slotOf(caller, '');

/** The newest runs of several lists, each once. */
export const newestOf = (...lists: RunSummary[][]) =>
  uniqueBy(lists.flat(), ({ id }) => id)
    .sort((a, b) => b.startedAt - a.startedAt)
    .slice(0, LIMITS.keptRuns);

export async function storeRun(runtime: Runtime, caller: string, record: RunRecord): Promise<void> {
  const clean = withoutSecrets(record);
  await cacheOf(runtime).set(slotOf(caller, record.summary.id), clean);
  await cacheOf(runtime).extend(listSlotOf(caller), [clean.summary], newestOf);
}

export const storedRun = (runtime: Runtime, caller: string, id: string) =>
  cacheOf(runtime).get<RunRecord>(slotOf(caller, id));

export async function storedSummaries(runtime: Runtime, caller: string): Promise<RunSummary[]> {
  const summaries = (await cacheOf(runtime).get<RunSummary[]>(listSlotOf(caller))) ?? [];
  return summaries.filter(({ startedAt }) => startedAt > Date.now() - lifeMs);
}
