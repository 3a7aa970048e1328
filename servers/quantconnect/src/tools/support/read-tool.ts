import { defineTool, type Tool } from '@marketglass/toolkit/tool';
import type { z } from 'zod';
import type { QuantConnect } from '../../adapter/quantconnect.ts';
import { unwrapModel } from './arguments.ts';

type Definition<Input extends z.ZodObject, Output extends z.ZodObject> = Omit<
  Parameters<typeof defineTool<Input, Output, QuantConnect>>[0],
  'risk' | 'riskReason' | 'neverLimited'
>;

/** Every tool here only reads, and takes the `model` wrapper of QuantConnect's own server. */
export function readTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Definition<Input, Output>,
): Tool<QuantConnect> {
  return defineTool({ risk: 'read', translate: unwrapModel, ...tool });
}
