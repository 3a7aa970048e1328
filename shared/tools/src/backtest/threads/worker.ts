import { parentPort } from 'node:worker_threads';
import { CodedError, type ErrorCode } from '@marketglass/core/errors';
import { JOBS, type Jobs } from './jobs.ts';

export type Outcome = { value: unknown } | { code: ErrorCode; message: string };

parentPort?.on('message', async ({ name, args }: { name: keyof Jobs; args: unknown[] }) => {
  const answer = (outcome: Outcome) => parentPort?.postMessage(outcome);
  try {
    answer({ value: await Reflect.apply(JOBS[name], undefined, args) });
  } catch (error) {
    if (!(error instanceof CodedError)) throw error;
    answer({ code: error.code, message: error.message });
  }
});
