import { setFlagsFromString } from 'node:v8';

/**
 * Under steady load V8 lets a heap grow to several times what it holds, to collect less often. A server that runs for
 * weeks is better small. A flag set now reaches this thread's next collection, and every thread that starts later.
 */
export function keepHeapsSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
  // The space for new objects stays as large as it is, and starts at a useful size in a new thread.
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--min-semi-space-size=2');
}
