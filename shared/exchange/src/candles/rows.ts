import type { Candle } from '@marketglass/core/bars';
import { z } from 'zod';
import { epochMs, numeric, optionalNumeric } from '../reply-fields.ts';

/** A row that starts with time, open, high, low and close, as most venues send it. A missing volume is NaN. */
export const candleRow = z
  .tuple([epochMs, numeric, numeric, numeric, numeric, optionalNumeric.optional()], z.unknown())
  .transform(([time, open, high, low, close, volume]): Candle => [time, open, high, low, close, volume ?? Number.NaN]);
