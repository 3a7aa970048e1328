import { invalidInput } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { DAY, HOUR } from '@marketglass/core/time';
import { parsedText } from '@marketglass/toolkit/fields';

const PERIOD_UNITS: [RegExp, number][] = [
  [/^(h|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
  [/^(m|mo|months?)$/, 30 * DAY],
  [/^(y|yr|years?)$/, 365 * DAY],
];

/** A look-back in milliseconds. Here `m` is months, unlike in a timeframe. */
function parsePeriod(text: string): number {
  const [, count, word = ''] = /^(\d{1,5}(?:\.\d+)?) ?([a-z]+)$/.exec(text.trim().toLowerCase()) ?? [];
  const ms = Number(count) * (PERIOD_UNITS.find(([words]) => words.test(word))?.[1] ?? 0);
  if (ms > 0) return ms;
  throw invalidInput(`${quote(text, 40)} is not a period. Write it like 30d, 8w, 6m (months) or 1y.`);
}

export const periodField = parsedText(parsePeriod);
