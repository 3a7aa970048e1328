const MAX_BARS = 100_000;

const kept = new Map<unknown, object>();

/**
 * Holds on to the latest object of a class that hot loops use. When the last one is collected, V8 forgets the class's
 * shape and throws away all the code that it optimized for it, and the next call runs at half the speed.
 * An object that holds many `bars` is let go, since work of that size soon earns the code back.
 */
export function keepShapeOf(object: object, bars: number): void {
  if (bars <= MAX_BARS) kept.set(object.constructor, object);
}

/**
 * `items.map(change)`, for a list that hot code reads. Once V8 optimizes a call of `map`, its lists get another shape,
 * and all the code that reads them must be optimized again.
 */
export function mapSteadily<From, To>(items: readonly From[], change: (item: From) => To): To[] {
  const changed: To[] = [];
  for (const item of items) changed.push(change(item));
  return changed;
}
