/** The first `limit` warnings, and then one that counts the rest. */
export function firstWarnings(warnings: readonly string[], limit: number, subject: string): string[] {
  const more = warnings.length - limit;
  return [...warnings.slice(0, limit), ...(more > 0 ? [`${more} more warnings about ${subject}.`] : [])];
}

/** `1 bar`, `2 bars`. */
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
