import { threadId } from 'node:worker_threads';
import { CodedError } from '@marketglass/core/errors';
import { serve } from '../src/thread.ts';

export const run = serve({
  id: () => threadId,
  refuse() {
    throw new CodedError('invalid_input', 'No.');
  },
  spin() {
    for (;;);
  },
  hoard() {
    for (const kept = []; ; ) kept.push(new Array(100_000).fill(0.5));
  },
});
