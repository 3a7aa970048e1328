const MAX_NAMES = 10;

/** The first few names, and a count of the rest. */
export function nameSome(names: readonly string[]): string {
  const more = names.length - MAX_NAMES;
  return names.slice(0, MAX_NAMES).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
