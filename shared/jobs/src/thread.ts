import { CodedError } from '@marketglass/core/errors';
import { collectBuffers } from './collect-buffers.ts';

/** The functions that a thread offers, by name. Their arguments and results must survive `structuredClone`. */
export type Routines = Record<string, (...args: never[]) => unknown>;

export interface Task {
  /** Left out to start a thread ahead of need. */
  name?: string;
  args: unknown[];
  /** Whether other tasks were waiting for a thread. */
  isUnderLoad?: boolean;
}

/** An error loses its class on the way between threads, so a refusal travels as data. */
export type Outcome = { value: unknown } | Pick<CodedError, 'code' | 'message' | 'retryable' | 'retryAfterMs'>;

export function unwrap(outcome: Outcome): unknown {
  if ('code' in outcome) throw new CodedError(outcome.code, outcome.message, outcome);
  return outcome.value;
}

/** A thread's file is `export const run = serve(ROUTINES)`. */
export function serve(routines: Routines) {
  return async ({ name, args, isUnderLoad }: Task): Promise<Outcome> => {
    const routine = name === undefined ? undefined : routines[name];
    try {
      return { value: routine && (await Reflect.apply(routine, undefined, args)) };
    } catch (error) {
      if (!(error instanceof CodedError)) throw error;
      const { code, message, retryable, retryAfterMs } = error;
      return { code, message, retryable, retryAfterMs };
    } finally {
      // A collection may cost optimized code, which a lone caller would feel.
      if (isUnderLoad) setImmediate(collectBuffers);
    }
  };
}
