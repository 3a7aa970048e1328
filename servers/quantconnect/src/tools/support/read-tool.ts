import { defineTool, type Tool, type ToolBody } from '@marketglass/toolkit/tool';
import { HIDDEN, type QuantConnectAccount } from '@marketglass/venue-quantconnect';
import type { z } from 'zod';
import { unwrapModel } from './arguments.ts';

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
    run: async (args, context) => withHiddenNote(await tool.run(args, context)),
  });
}
