import { invalidInput } from '@marketglass/core/errors';

/** Far more than any argument takes. Checking every item of a longer list would fill the heap with validation errors. */
const MAX_ITEMS = 1000;
const MAX_DEPTH = 32;

export function checkCount({ length }: readonly unknown[], path: string): void {
  if (length > MAX_ITEMS) throw invalidInput(`${path || 'The call'} has ${length} items, which is more than it takes.`);
}

/** Deeper values would overflow the stack of whatever walks them next. */
export function checkDepth(value: unknown, name: string, depth = 0): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_DEPTH) throw invalidInput(`${name} is nested over ${MAX_DEPTH} levels deep.`);
  for (const inner of Array.isArray(value) ? value : Object.values(value)) checkDepth(inner, name, depth + 1);
}
