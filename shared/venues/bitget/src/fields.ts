import { epochToMs } from '@marketglass/core/time';
import {
  epochMs,
  nonZeroNumeric,
  numeric,
  optionalNumeric,
  optionalText,
  present,
} from '@marketglass/gate/reply-fields';
import { type Rows, rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';

export const optionalCode = optionalText.transform((code) => code?.toLowerCase() ?? null);

export const positivePrice = numeric.pipe(z.number().positive());
export const presentPrice = present(nonZeroNumeric);
export const presentAmount = present(optionalNumeric);

/** Some account routes are documented in seconds. */
export const timestamp = epochMs.transform(epochToMs);

/** An empty list may arrive as null, but its key must be there. */
export function listOf<Row>(row: z.ZodType<Row>) {
  return z
    .array(row)
    .nullable()
    .transform((rows) => rows ?? []);
}

/** Like `listOf`, but a bad row is set aside and the others are kept. */
export function nullableRowsOf<Row>(row: z.ZodType<Row>): z.ZodType<Rows<Row>> {
  return z.preprocess((list) => (list === null ? [] : list), rowsOf(row));
}
