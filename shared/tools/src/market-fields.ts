import { nameField, timeField } from '@marketglass/toolkit/fields';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { z } from 'zod';

/** Results call a market `perpetual` or `future`, so callers pass those words back. */
const asKind = (word: unknown) =>
  typeof word === 'string' && /^(perp(etual)?|future|swap)s?$/i.test(word) ? 'futures' : word;

export const marketField = z.preprocess(asKind, z.enum(['spot', 'futures'])).optional();

/** For a list: no symbol means every market. */
export const orderFilterInput = { symbol: nameField.optional(), market: marketField };

export const spanInput = { start: timeField().optional(), end: timeField().optional() };

const MAX_SYMBOLS = 30;

export const symbolsField = z
  .array(nameField)
  .refine(({ length }) => length > 0 && length <= MAX_SYMBOLS, `Give 1 to ${MAX_SYMBOLS} symbols.`);

export const countField = (byDefault: number, max: number) => z.int().min(1).max(max).default(byDefault);

/** For a tool that takes `symbols`, since most of the others take `symbol`. */
export function symbolAsList({ symbol, ...rest }: RawArguments): RawArguments {
  return symbol === undefined ? rest : 'symbols' in rest ? { symbol, ...rest } : { ...rest, symbols: symbol };
}
