import { defineTool, type Tool, type ToolBody } from '@marketglass/toolkit/tool';
import type { z } from 'zod';
import type { QuantConnect } from '../../adapter/quantconnect.ts';
import { unwrapModel } from './arguments.ts';

/** Every tool here only reads, and takes the `model` wrapper of QuantConnect's own server. */
export function readTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: ToolBody<QuantConnect, Input, Output>,
): Tool<QuantConnect> {
  return defineTool({ risk: 'read', translate: unwrapModel, ...tool });
}
