import { getHeapStatistics } from 'node:v8';
import { resourceLimits } from 'node:worker_threads';
import { CodedError } from './errors.ts';

const USUAL_YOUNG_MB = 48;
/** A pool may give its threads a smaller young generation, and their limit is then lower by as much. */
const YOUNG_BYTES_SAVED = Math.max(0, USUAL_YOUNG_MB - (resourceLimits.maxYoungGenerationSizeMb ?? Infinity)) * 2 ** 20;
/** Set aside for the server's own objects and for V8's young generation, which takes up to 96 MiB of the limit. */
const RESERVED_BYTES = 130e6 - YOUNG_BYTES_SAVED;

/** How many bytes of users' data fit in this thread's heap. */
export const availableHeapBytes = () => Math.max(0, getHeapStatistics().heap_size_limit - RESERVED_BYTES);

/** Refuses work that needs more memory than there is, since a heap that overflows ends the process. */
export function requireHeap(bytes: number): void {
  if (bytes <= availableHeapBytes()) return;
  const sizes = `about ${Math.ceil(bytes / 1e6)} MB of memory, and the server has ${Math.floor(availableHeapBytes() / 1e6)} MB for it`;
  const advice = "Use less data, or raise Node's --max-old-space-size.";
  throw new CodedError('limit_exceeded', `Reading this takes ${sizes}. ${advice}`);
}
