import { z } from 'zod';

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** A finite number, sent as one or as decimal text. Unlike `z.coerce`, it never reads `""` or null as 0. */
export const numeric = z.preprocess(
  (value) => (typeof value === 'string' && DECIMAL.test(value) ? Number(value) : value),
  z.number(),
);

/** Null when the venue sends nothing, null or `""`. */
export const optionalNumeric = z.preprocess((value) => (value === '' ? null : (value ?? null)), numeric.nullable());

/** For prices, where venues write 0 for "none". */
export const nonZeroNumeric = optionalNumeric.transform((value) => value || null);

/** The step of a price or a size. Few calls need it, so one that cannot be read is unknown and spoils no list. */
export const optionalStep = numeric.pipe(z.number().positive()).nullable().catch(null);

export const optionalText = z
  .string()
  .nullish()
  .transform((value) => value || null);

/** A field that may be blank, but whose absence would change what the row means. */
export function present<Value>(field: z.ZodType<Value>) {
  return z
    .unknown()
    .refine((value): boolean => value !== undefined, 'missing')
    .pipe(field);
}

/** Rows with one id count as one row, so a word for "none" must not pass for an id. */
const idText = z.string().refine((text) => !/^(n\/a|null|undefined|nan|)$/i.test(text), 'it is no id');

/** An id as text, whichever way it was sent. */
export const identifier = z.union([idText, z.int()]).transform(String);

/** Epoch milliseconds that a `Date` can hold. */
export const epochMs = numeric.pipe(z.number().min(0).max(8.64e15));

/** Our word for a venue's code. A code we do not know is labelled and never fails the call. */
export function wordFor<Word extends string>(words: Readonly<Record<string, Word>>, code: string | number) {
  return (Object.hasOwn(words, code) ? words[code] : undefined) ?? (`unknown_${code}` as const);
}

/** Venues differ, even between their own routes, in the letter case of symbols and of codes. */
export const upperText = z.string().min(1).toUpperCase();
export const lowerText = z.string().min(1).toLowerCase();

export const sideField = lowerText.transform((side) => wordFor({ buy: 'buy', sell: 'sell' } as const, side));
