import { isMainThread } from 'node:worker_threads';
import { defineTool, type Tool, type ToolBody } from '@marketglass/toolkit/tool';
import { HIDDEN, OverInputLimit, type QuantConnectAccount, withInputLimit } from '@marketglass/venue-quantconnect';
import type { z } from 'zod';
import { unwrapModel } from './arguments.ts';

/** A call that reads more than this moves to a thread. This much holds about 700 orders with their events. */
const MAIN_THREAD_BYTES = 1e6;
const HIDDEN_NOTE = `What looks like a key or password is shown as ${HIDDEN}.`;

function withHiddenNote<Result extends Record<string, unknown>>(result: Result): Result {
  const { warnings } = result;
  if (!Array.isArray(warnings) || !JSON.stringify(result).includes(HIDDEN)) return result;
  return { ...result, warnings: [...warnings, HIDDEN_NOTE] };
}

/** Every tool here only reads, and takes the `model` wrapper of QuantConnect's own server. */
export function readTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: ToolBody<QuantConnectAccount, Input, Output>,
): Tool<QuantConnectAccount> {
  return defineTool<Input, Output, QuantConnectAccount>({
    risk: 'read',
    translate: unwrapModel,
    ...tool,
    async run(args, context) {
      const runHere = async () => withHiddenNote(await tool.run(args, context));
      if (!isMainThread) return runHere();
      return withInputLimit(MAIN_THREAD_BYTES, runHere).catch(async (error: unknown) => {
        if (!(error instanceof OverInputLimit)) throw error;
        const { runOnThread } = await import('../../threads/large-calls.ts');
        return (await runOnThread(tool.name, args, context)) as z.input<Output>;
      });
    },
  });
}
