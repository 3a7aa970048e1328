import { closest } from 'fastest-levenshtein';

/** The end of an error message for a name that is not one of `valid`. */
export function suggest(given: string, valid: readonly string[]): string {
  if (valid.length === 0) return 'None is accepted.';
  const nearest = closest(given.slice(0, 64).toLowerCase(), valid);
  return `Did you mean "${nearest}"? Valid: ${valid.join(', ')}.`;
}
