import type { Surface, Terms } from './surface.ts';

/** A list that is undefined stands for every possible value. */
function covers(wide: unknown[] | undefined, narrow: unknown[] | undefined): boolean {
  const isCovered = (item: unknown) => wide?.includes(item) || (item === 'integer' && wide?.includes('number'));
  return wide === undefined || (narrow?.every(isCovered) ?? false);
}

function argumentBreak(before: Terms, now: Terms): string | undefined {
  if (now.required && !before.required) return 'is now required';
  if (!covers(now.types, before.types) || !covers(now.values, before.values)) return 'accepts less';
  const isTighter =
    (now.least ?? -Infinity) > (before.least ?? -Infinity) || (now.most ?? Infinity) < (before.most ?? Infinity);
  return isTighter ? 'has a tighter bound' : undefined;
}

function resultBreak(before: Terms, now: Terms): string | undefined {
  if (before.required && !now.required) return 'may now be absent';
  return covers(before.types, now.types) ? undefined : 'has a new type';
}

/** The changes that would break a program written against `released`. */
export function breaksBetween(released: Surface, current: Surface): string[] {
  const changed = Object.entries(released).flatMap(([name, before]) => {
    const now = current[name];
    const problem = now ? (name.startsWith('argument ') ? argumentBreak : resultBreak)(before, now) : 'is gone';
    return problem ? [`${name} ${problem}`] : [];
  });
  const newlyDemanded = Object.entries(current)
    .filter(([name, { required }]) => name.startsWith('argument ') && required && !released[name])
    .filter(([name]) => released[name.slice(0, name.lastIndexOf('.'))])
    .map(([name]) => `${name} is new and required`);
  return [...changed, ...newlyDemanded];
}
