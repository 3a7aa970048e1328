import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { defineTool, type Tool, type ToolBody } from '@marketglass/toolkit/tool';
import type { BlinkxAccount } from '@marketglass/venue-blinkx';
import { z } from 'zod';

export const symbolInput = z.object({ symbol: nameField.optional(), ...pageInput });

/** A read of the account, which needs no argument. */
export function accountTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Omit<ToolBody<BlinkxAccount, Input, Output>, 'example'>,
): Tool<BlinkxAccount> {
  return defineTool({ ...tool, risk: 'read', example: {} });
}
