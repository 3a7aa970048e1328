import { nonZeroNumeric, wordFor } from '@marketglass/gate/reply-fields';
import { type Rows, rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';

export const flag = z.boolean().nullish().transform(Boolean);

export const code = z.union([z.int(), z.string().min(1)]);

export const direction = z
  .string()
  .nullish()
  .transform((word) => (word ? wordFor({ long: 'long', short: 'short' } as const, word.toLowerCase()) : null));

/** A take-profit or stop-loss that is tied to an order or a position. */
export const attachedOrder = z.object({ orderId: z.string().nullish(), triggerPrice: nonZeroNumeric }).nullish();

/** For routes that answer with one object in BTSE's documentation and with a list in recorded replies. */
export function oneOrMore<Row>(row: z.ZodType<Row>): z.ZodType<Rows<Row>> {
  return z.preprocess((body) => (Array.isArray(body) ? body : [body]), rowsOf(row));
}
