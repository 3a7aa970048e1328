import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const MAX_GROWTH_BYTES = 6e6;

let collectGarbage: (() => void) | undefined;
let leastBytes = Infinity;

/**
 * Frees the typed arrays of tasks that have ended. They lie outside the heap, so V8 lets 64 MB of them pile up in each
 * thread before it looks, and the allocator seldom gives that much back.
 */
export function collectBuffers(): void {
  const bytes = getHeapStatistics().external_memory;
  leastBytes = Math.min(leastBytes, bytes);
  if (bytes < leastBytes + MAX_GROWTH_BYTES) return;
  if (!collectGarbage) {
    setFlagsFromString('--expose-gc');
    collectGarbage = runInNewContext('gc') as () => void;
  }
  collectGarbage();
  leastBytes = Infinity;
}
