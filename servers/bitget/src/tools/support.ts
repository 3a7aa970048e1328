import { BITGET_MARKET_ENDPOINTS } from '@marketglass/candles/sources/bitget/markets';
import { nameField, timeField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { defineTool, type RawArguments, type Tool, type ToolBody } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import type { Bitget } from '../adapter/venue.ts';

const MOST_SYMBOLS = 30;

export const symbolsField = z
  .array(nameField)
  .refine(({ length }) => length > 0 && length <= MOST_SYMBOLS, `Give 1 to ${MOST_SYMBOLS} symbols.`);

/** The cursor's note would be repeated in most of the catalogue. The server's instructions explain it. */
export const paging = { limit: pageInput.limit, cursor: z.string().optional() };
export const span = { start: timeField().optional(), end: timeField().optional() };

/** For a tool that takes `symbols`, since most of the others take `symbol`. */
export function symbolAsList({ symbol, ...rest }: RawArguments): RawArguments {
  return symbol === undefined ? rest : 'symbols' in rest ? { symbol, ...rest } : { ...rest, symbols: symbol };
}

/** A read of public data. Any of them may need the market lists, to find what a symbol means. */
export function marketTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: ToolBody<Bitget, Input, Output>,
): Tool<Bitget> {
  return defineTool({ ...tool, risk: 'read', routes: [...tool.routes, ...BITGET_MARKET_ENDPOINTS] });
}
