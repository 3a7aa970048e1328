import { createContext, Script } from 'node:vm';
import type { Guard } from '@marketglass/backtest/pine/source';
import { CodedError } from '@marketglass/core/errors';

// Only `vm` can stop code that never yields without ending its thread. The context is no sandbox: it just holds the work.
let timer: { script: Script; context: { work?: () => unknown } } | undefined;

const codeOf = (error: unknown) => (typeof error === 'object' && error !== null && 'code' in error ? error.code : '');

/** Stops a script's work after `seconds`. The compiler's own limits end nearly every runaway script sooner. */
export function guardFor(seconds: number): Guard {
  return <Result>(work: () => Result) => {
    timer ??= { script: new Script('work()'), context: createContext({}) };
    // Work inside other work is already being timed.
    if (timer.context.work) return work();
    timer.context.work = work;
    try {
      return timer.script.runInContext(timer.context, { timeout: 1000 * seconds, displayErrors: false }) as Result;
    } catch (error) {
      if (codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') {
        const advice = 'Shorten its loops, or use fewer bars.';
        throw new CodedError('limit_exceeded', `The script ran for over ${seconds} s, which is the limit. ${advice}`);
      }
      if (
        error instanceof RangeError &&
        /call stack|(array|string) length|allocation failed|maximum size/i.test(error.message)
      ) {
        throw new CodedError(
          'limit_exceeded',
          `The script is too large or too deeply nested to run (${error.message}).`,
        );
      }
      throw error;
    } finally {
      timer.context.work = undefined;
    }
  };
}
