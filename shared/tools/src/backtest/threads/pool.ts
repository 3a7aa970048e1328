import { definePool, type Pool as PoolOf } from '@marketglass/jobs/pool';
import type { ROUTINES } from './routines.ts';

export type Pool = PoolOf<typeof ROUTINES>;

const file = new URL('./backtest-thread.ts', import.meta.url);

export const poolOf = definePool<typeof ROUTINES>({
  file,
  heapMb: 2048,
  outOfMemory: 'This needs more memory than a thread may use. Use fewer bars or symbols.',
});

const FOR_SCRIPTS = {
  file,
  heapMb: 512,
  outOfMemory:
    'The script needs more than 512 MB of memory, which is the limit. Keep less data in it, or use fewer bars.',
};

/** Scripts are untrusted, so they have threads of their own, with less memory, and never hold up other work. */
export const scriptPoolOf = definePool<typeof ROUTINES>(FOR_SCRIPTS);

/** For the scripts of indicators and screens. These are reads, which must not wait behind backtests. */
export const readPoolOf = definePool<typeof ROUTINES>(FOR_SCRIPTS);
