import { nonZeroNumeric, wordFor } from '@marketglass/gate/reply-fields';
import { z } from 'zod';

export const flag = z.boolean().nullish().transform(Boolean);

export const code = z.union([z.int(), z.string().min(1)]);

export const direction = z
  .string()
  .nullish()
  .transform((word) => (word ? wordFor({ long: 'long', short: 'short' } as const, word.toLowerCase()) : null));

/** A take-profit or stop-loss that is tied to an order or a position. */
export const attachedOrder = z.object({ orderId: z.string().nullish(), triggerPrice: nonZeroNumeric }).nullish();
