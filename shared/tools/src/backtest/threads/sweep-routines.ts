import type { Guard } from '@marketglass/backtest/pine/source';
import { compileStrategy, type StrategySource } from '@marketglass/backtest/strategy/compile';
import { rank } from '@marketglass/backtest/sweep/conclusion';
import { correlationOfTries } from '@marketglass/backtest/sweep/luck';
import { type Scored, Search } from '@marketglass/backtest/sweep/search';
import type { Sweep } from '@marketglass/backtest/sweep/sweep';
import type { Range } from '@marketglass/jobs/slices';
import { LRUCache } from 'lru-cache';

/** All that a thread needs to work on a sweep. */
export interface SweepPlan {
  source: StrategySource;
  sweep: Sweep;
}

/** Names a sweep to a thread. A routine gives undefined if the thread needs the plan and was not sent it. */
export interface SweepTicket {
  id: number;
  /** The sweeps up to `lastId` that were running when the task was made. The thread drops the others. */
  running: number[];
  lastId: number;
  plan?: SweepPlan;
}

const MAX_OPEN_SEARCHES = 4;

/** A thread keeps a sweep's search open between slices, so that its series are computed once. */
export function sweepRoutines(guard: Guard) {
  const open = new LRUCache<number, Search>({ max: MAX_OPEN_SEARCHES });

  async function searchOf({ id, running, lastId, plan }: SweepTicket): Promise<Search | undefined> {
    for (const ended of [...open.keys()].filter((key) => key <= lastId && !running.includes(key))) open.delete(ended);
    if (plan && !open.has(id)) open.set(id, new Search(await compileStrategy(plan.source, guard), plan.sweep));
    return open.get(id);
  }

  return {
    async scoreSlice(ticket: SweepTicket, { from, to }: Range) {
      const wasCold = !open.has(ticket.id);
      const search = await searchOf(ticket);
      const startedAt = performance.now();
      return search && { ...search.score(from, to), ms: performance.now() - startedAt, wasCold };
    },
    async compareTries(ticket: SweepTicket) {
      const search = await searchOf(ticket);
      return search && { correlation: correlationOfTries(search.evaluator) };
    },
    /** With `isAlone`, it also does the work of `compareTries`. `correlation` is 0 where it was not worked out. */
    async rank(ticket: SweepTicket, scored: Scored, top: number, isAlone: boolean) {
      const search = await searchOf(ticket);
      open.delete(ticket.id);
      if (!search) return undefined;
      const ranking = rank(search, scored, top);
      return { ranking, correlation: isAlone && ranking.evidence?.timing ? correlationOfTries(search.evaluator) : 0 };
    },
  };
}
