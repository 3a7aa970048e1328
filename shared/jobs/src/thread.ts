import { CodedError, type ErrorCode } from '@marketglass/core/errors';

/** The functions that a thread offers, by name. Their arguments and results must survive `structuredClone`. */
export type Routines = Record<string, (...args: never[]) => unknown>;

export interface Task {
  /** Left out to start a thread ahead of need. */
  name?: string;
  args: unknown[];
}

/** An error loses its class on the way between threads, so a refusal travels as data. */
export type Outcome = { value: unknown } | { code: ErrorCode; message: string };

/** A thread's file is `export const run = serve(ROUTINES)`. */
export function serve(routines: Routines) {
  return async ({ name, args }: Task): Promise<Outcome> => {
    const routine = name === undefined ? undefined : routines[name];
    try {
      return { value: routine && (await Reflect.apply(routine, undefined, args)) };
    } catch (error) {
      if (!(error instanceof CodedError)) throw error;
      return { code: error.code, message: error.message };
    }
  };
}
