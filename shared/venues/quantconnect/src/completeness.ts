/** Whether an answer holds all that was asked for, and what its reader should know about it. */
export interface Completeness {
  complete: boolean;
  warnings: string[];
}

export const COMPLETE: Completeness = { complete: true, warnings: [] };

/** A warning that something is missing from the answer. */
export const incomplete = (warning: string): Completeness => ({ complete: false, warnings: [warning] });

/** A warning about an answer that is still complete. */
export const notice = (warning: string): Completeness => ({ complete: true, warnings: [warning] });

/** A part may be `false`, so that a caller can write `condition && notice('…')`. */
export function mergeWarnings(...parts: (Completeness | false | undefined)[]): Completeness {
  const given = parts.filter((part) => !!part);
  return {
    complete: given.every((part) => part.complete),
    warnings: [...new Set(given.flatMap((part) => part.warnings))],
  };
}
