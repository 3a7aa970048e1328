import { open } from 'node:fs/promises';
import type { Study } from '@marketglass/backtest/simulation/study';
import type { StrategySource } from '@marketglass/backtest/strategy/compile';
import type { AllowedFile } from '@marketglass/core/allowed-files';
import { binaryFormatOf } from '@marketglass/core/file-formats';
import type { Runtime } from '@marketglass/core/runtime';
import { definePool, type Pool as PoolOf } from '@marketglass/jobs/pool';
import type { ROUTINES } from './routines.ts';

export type Pool = PoolOf<typeof ROUTINES>;

/** Up to these sizes, work fits a script's heap many times over. */
const USUAL_FILE_BYTES = 16 * 2 ** 20;
const USUAL_BARS = 500_000;
const SIGNATURE_BYTES = 16;

const file = new URL('./backtest-thread.ts', import.meta.url);

const FOR_SCRIPTS = {
  file,
  heapMb: 512,
  outOfMemory:
    'The strategy needs more than 512 MB of memory, which is the limit. Keep less data in it, or use fewer bars.',
};

/** Each thread costs tens of megabytes, so scripts and all work of a usual size share these. */
export const poolOf = definePool<typeof ROUTINES>(FOR_SCRIPTS);

/** For the scripts of indicators and screens. These are reads, which must not wait behind backtests. */
export const readPoolOf = definePool<typeof ROUTINES>(FOR_SCRIPTS);

/** For large data. Scripts are untrusted, so none runs here. */
const roomyPoolOf = definePool<typeof ROUTINES>({
  file,
  heapMb: 2048,
  outOfMemory: 'This needs more memory than a thread may use. Use fewer bars or symbols.',
});

export const barsIn = ({ markets }: Study) => markets.reduce((sum, { bars }) => sum + bars.time.length, 0);

export function poolToRun(runtime: Runtime, { kind }: StrategySource, study: Study): Pool {
  return kind === 'rules' && barsIn(study) > USUAL_BARS ? roomyPoolOf(runtime) : poolOf(runtime);
}

/** A file that is not text may be compressed, so its size says little. */
export async function isTextWithin({ path, bytes }: AllowedFile, maxBytes: number): Promise<boolean> {
  if (bytes > maxBytes) return false;
  const handle = await open(path);
  const { buffer } = await handle.read(Buffer.alloc(SIGNATURE_BYTES)).finally(() => handle.close());
  return binaryFormatOf(buffer) === undefined;
}

/** Text that came as an argument is within the limit on a message. The reader reports a file that cannot be opened. */
export async function poolToRead(runtime: Runtime, supplied: string | AllowedFile): Promise<Pool> {
  const isUsual = typeof supplied === 'string' || (await isTextWithin(supplied, USUAL_FILE_BYTES).catch(() => true));
  return isUsual ? poolOf(runtime) : roomyPoolOf(runtime);
}
