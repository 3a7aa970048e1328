/** At most `most` of them, and a count of the rest. */
export function firstWarnings(warnings: readonly string[], most: number, subject: string): string[] {
  const more = warnings.length - most;
  return [...warnings.slice(0, most), ...(more > 0 ? [`${more} more warnings about ${subject}.`] : [])];
}

/** `1 bar`, `2 bars`. */
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
