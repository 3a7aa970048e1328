import { distance } from 'fastest-levenshtein';

/** A name without its letter case and separators, so that `fastPeriod` is `fast_period`. */
export const bare = (name: string) => name.toLowerCase().replace(/[\s_/-]/g, '');

/** People shorten names more often than they mistype them, so a letter left out counts for little. */
const remoteness = (given: string, name: string) =>
  distance(given, name) - 0.6 * Math.max(0, name.length - given.length);

/** The end of an error message for a name that is not one of `valid`. */
export function suggest(given: string, valid: readonly string[]): string {
  if (valid.length === 0) return 'None is accepted.';
  const typed = given.slice(0, 64).toLowerCase();
  const nearest = valid.reduce((best, name) => (remoteness(typed, name) < remoteness(typed, best) ? name : best));
  return `Did you mean "${nearest}"? Valid: ${valid.join(', ')}.`;
}
