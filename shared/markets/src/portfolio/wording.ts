import type { CodedError } from '@marketglass/core/errors';

const MAX_NAMES = 10;

/** The first few names, and a count of the rest. */
export function nameSome(names: readonly string[]): string {
  const more = names.length - MAX_NAMES;
  return names.slice(0, MAX_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** The warning for rows whose contracts cannot be turned into coins. `failure` is why their terms could not be read. */
export function describeUnsized(symbols: readonly string[], failure: CodedError | undefined): string {
  const cause = failure ? ` (${failure.code}): ${failure.message}` : '.';
  return `Rows on ${nameSome(symbols)} have no quantity, as the contract size is unknown${cause}`;
}
