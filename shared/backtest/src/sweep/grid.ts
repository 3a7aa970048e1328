import type { Value, Values } from '../strategy/parameter.ts';

/** One parameter, with the values that a sweep gives it. */
export interface Axis {
  /** The parameter's name as the caller wrote it. */
  path: string;
  id: string;
  /** Numbers are in ascending order, and names in the caller's. */
  values: Value[];
  /** How many combinations apart two neighbouring values are. */
  stride: number;
}

/** A combination is a number below `combinations`, so a grid takes no memory for each. */
export interface Grid {
  axes: Axis[];
  combinations: number;
}

/** Which of the axis's values a combination has. */
export const placeOn = (axis: Axis, combination: number) => Math.floor(combination / axis.stride) % axis.values.length;

const valueOn = (axis: Axis, combination: number) => axis.values[placeOn(axis, combination)]!;

export function valuesAt({ axes }: Grid, combination: number): Values {
  const values: Record<string, Value> = {};
  for (const axis of axes) values[axis.id] = valueOn(axis, combination);
  return values;
}

/** A combination's values under the caller's own names, for a result. */
export function valuesByPath({ axes }: Grid, combination: number): Record<string, Value> {
  return Object.fromEntries(axes.map((axis) => [axis.path, valueOn(axis, combination)]));
}

/** The combinations one step away along one axis. */
export function neighboursOf({ axes }: Grid, combination: number): number[] {
  return axes.flatMap((axis) =>
    [-1, 1]
      .filter((step) => axis.values[placeOn(axis, combination) + step] !== undefined)
      .map((step) => combination + step * axis.stride),
  );
}

/** The last combination has the largest of every number: the longest periods, and every stop that any has. */
export const largestOf = (grid: Grid) => valuesAt(grid, grid.combinations - 1);

/** Every way to change one of these values along its axis. Between them, they hold each value of the grid. */
export function variationsOf({ axes }: Grid, values: Values): Values[] {
  return axes.flatMap((axis) => axis.values.map((value) => ({ ...values, [axis.id]: value })));
}
