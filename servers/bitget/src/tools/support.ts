import { nameField, timeField } from '@marketglass/toolkit/fields';
import { barePageInput } from '@marketglass/toolkit/paging';
import { defineTool, type Tool, type ToolBody } from '@marketglass/toolkit/tool';
import { orderFilterInput } from '@marketglass/tools/market-fields';
import { BITGET_MARKET_ENDPOINTS } from '@marketglass/venue-bitget/market/markets';
import { z } from 'zod';
import type { Bitget } from '../venue.ts';

const MAX_SYMBOLS = 30;

export const symbolsField = z
  .array(nameField)
  .refine(({ length }) => length > 0 && length <= MAX_SYMBOLS, `Give 1 to ${MAX_SYMBOLS} symbols.`);

export const span = { start: timeField().optional(), end: timeField().optional() };

/** A read of public data. Any of them may need the market lists, to find what a symbol means. */
export function marketTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: ToolBody<Bitget, Input, Output>,
): Tool<Bitget> {
  return defineTool({ ...tool, risk: 'read', routes: [...tool.routes, ...BITGET_MARKET_ENDPOINTS] });
}

export const historyInput = z.object({ ...orderFilterInput, ...span, ...barePageInput });
