// A call on a large input runs on a thread from its first byte to its answer, so that nothing large crosses threads
// and other calls do not wait for it. The thread keeps what it has parsed for the next question.
import { AsyncResource } from 'node:async_hooks';
import { getHeapStatistics } from 'node:v8';
import { MessageChannel } from 'node:worker_threads';
import { currentScope } from '@marketglass/core/call-scope';
import { knownSecrets } from '@marketglass/core/secrets';
import { definePool } from '@marketglass/jobs/pool';
import type { Context } from '../tools/support/context.ts';
import { serveVenue } from './remote-venue.ts';
import type { CallRoutines } from './thread-call.ts';

const poolOf = definePool<CallRoutines>({
  file: new URL('./lean-thread.ts', import.meta.url),
  heapMb: Math.floor(getHeapStatistics().heap_size_limit / 2 ** 20),
  youngHeapMb: 48,
  outOfMemory: "This takes more memory than the server has. Use less data, or raise Node's --max-old-space-size.",
  threads: 1,
});

export async function runOnThread(tool: string, args: unknown, context: Context): Promise<unknown> {
  const { runtime, caller, signal } = context;
  const { port1: ours, port2: theirs } = new MessageChannel();
  // The venue's requests stay within this call's routes and deadline.
  ours.on('message', AsyncResource.bind(serveVenue(context)));
  const { timing, demo } = runtime;
  const setup = { folders: runtime.files.folders, secrets: knownSecrets(), timing, demo };
  try {
    const answer = await poolOf(runtime).run('call', [{ tool, args, caller }, setup, theirs], signal);
    currentScope().usage.cacheHits += answer.cacheHits;
    if (answer.picture) context.attachFigure(...answer.picture);
    return answer.result;
  } finally {
    ours.close();
  }
}
