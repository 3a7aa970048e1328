import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { defineTool, type Tool, type ToolBody } from '@marketglass/toolkit/tool';
import type { BlinkX } from '@marketglass/venue-blinkx/blinkx';
import { z } from 'zod';

export const symbolInput = z.object({ symbol: nameField.optional(), ...pageInput });

/** A read of the account, which needs no argument. */
export function accountTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Omit<ToolBody<BlinkX, Input, Output>, 'example'>,
): Tool<BlinkX> {
  return defineTool({ ...tool, risk: 'read', example: {} });
}
