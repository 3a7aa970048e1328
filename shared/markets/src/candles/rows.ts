import type { Candle } from '@marketglass/core/bars';
import { epochMs, numeric, optionalNumeric } from '@marketglass/gate/reply-fields';
import { z } from 'zod';

const PRICE_CELLS = [epochMs, numeric, numeric, numeric, numeric] as const;

/** A row that starts with time, open, high, low and close, as most venues send it. A missing volume is NaN. */
export const candleRow = z
  .tuple([...PRICE_CELLS, optionalNumeric.optional()], z.unknown())
  .transform(([time, open, high, low, close, volume]): Candle => [time, open, high, low, close, volume ?? Number.NaN]);

/** A candle row that also holds the volume in the quote coin at `index`. A shorter row has no quote volume. */
export function candleRowWithQuoteVolume(index: number): z.ZodType<Candle> {
  const dropBetween = (row: unknown) => (Array.isArray(row) ? row.slice(0, index + 1).toSpliced(6, index - 6) : row);
  const cells = z.tuple([...PRICE_CELLS, optionalNumeric.optional(), optionalNumeric.optional()]);
  return z.preprocess(dropBetween, cells).transform(([time, open, high, low, close, volume, quoteVolume]): Candle => {
    const candle = [time, open, high, low, close, volume ?? Number.NaN] as const;
    return typeof quoteVolume === 'number' ? [...candle, quoteVolume] : [...candle];
  });
}
