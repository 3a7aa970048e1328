import { groupBy } from '@marketglass/core/collections';
import { sum } from '@marketglass/core/decimal';

/** Null if any is unknown: a sum of the rest would pass for the whole. */
export function sumOrNull(amounts: (number | null)[]): number | null {
  return amounts.every((amount) => amount !== null) ? sum(amounts) : null;
}

/** Commonest first. */
export function countBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Record<string, number> {
  const groups = [...groupBy(items, keyOf)].sort(([, a], [, b]) => b.length - a.length);
  return Object.fromEntries(groups.map(([key, group]) => [key, group.length]));
}
