import { nameField, timeField } from '@marketglass/toolkit/fields';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { z } from 'zod';

/** Results call a market `perpetual` or `future`, so callers pass those words back. */
const asKind = (word: unknown) =>
  typeof word === 'string' && /^(perp(etual)?|future|swap)s?$/i.test(word) ? 'futures' : word;

export const marketField = z.preprocess(asKind, z.enum(['spot', 'futures'])).optional();

/** The arguments that filter a list. Without a symbol, the list covers every market. */
export const orderFilterInput = { symbol: nameField.optional(), market: marketField };

export const spanInput = { start: timeField().optional(), end: timeField().optional() };

const MAX_SYMBOLS = 30;

export const symbolsField = z
  .array(nameField)
  .refine(({ length }) => length > 0 && length <= MAX_SYMBOLS, `Give 1 to ${MAX_SYMBOLS} symbols.`);

export const countField = (byDefault: number, max: number) => z.int().min(1).max(max).default(byDefault);

/** Lets a tool that takes `symbols` accept `symbol` too, which most other tools take. */
export function symbolAsList({ symbol, ...rest }: RawArguments): RawArguments {
  if (symbol === undefined) return rest;
  // A call that gives both keeps `symbol`, and is then refused for it.
  return 'symbols' in rest ? { symbol, ...rest } : { ...rest, symbols: symbol };
}
