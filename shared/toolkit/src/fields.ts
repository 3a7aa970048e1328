import { checked } from '@marketglass/core/checked';
import { parseTime, type TimeReading } from '@marketglass/core/time';
import { parseTimeframe } from '@marketglass/core/timeframe';
import { z } from 'zod';

export const parsedText = <T>(parse: (text: string) => T) => z.string().transform(checked(parse));

/** Any usual spelling of a date or time, as epoch milliseconds. */
export const timeField = (reading?: TimeReading) => parsedText((text) => parseTime(text, reading));

export const timeframeField = parsedText(parseTimeframe);

/** A short name or id. The length is checked by `refine`, which keeps the limit out of `tools/list`. */
export const nameField = z
  .string()
  .trim()
  .refine((text) => text.length > 0 && text.length <= 200, 'Give 1 to 200 characters.')
  // A lone surrogate cannot be encoded in a URL.
  .refine((text) => !/\p{Surrogate}/u.test(text), 'It holds half of a character.');
