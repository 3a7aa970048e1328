import { type Column, withParam } from '../indicators/indicator.ts';
import { type CONDITION_LISTS, type Condition, columnsOf, type Settings, type Strategy } from '../rules/rules.ts';

/** What one value of an axis does to a strategy. */
export type Change =
  | { indicator: number; param: string; value: number | Column }
  | { list: (typeof CONDITION_LISTS)[number]; index: number; condition: Partial<Condition> }
  | { setting: keyof Settings; value: number }
  | { direction: Strategy['direction'] };

export interface Axis {
  /** As the caller wrote it. */
  path: string;
  /** Numbers in ascending order, else in the caller's. */
  values: (number | string)[];
  changes: Change[];
  /** How many combinations apart two neighbouring values are. */
  stride: number;
}

/** A combination is a number below `combinations`, so a grid takes no memory for each. */
export interface Grid {
  base: Strategy;
  axes: Axis[];
  combinations: number;
}

export function withChange(strategy: Strategy, change: Change): Strategy {
  if ('param' in change) {
    const { indicators } = strategy;
    const changed = withParam(indicators[change.indicator]!, change.param, change.value);
    return { ...strategy, indicators: indicators.with(change.indicator, changed) };
  }
  if ('list' in change) {
    const list = strategy[change.list];
    return { ...strategy, [change.list]: list.with(change.index, { ...list[change.index]!, ...change.condition }) };
  }
  if ('setting' in change) return { ...strategy, settings: { ...strategy.settings, [change.setting]: change.value } };
  return { ...strategy, direction: change.direction };
}

/** Which of the axis's values a combination has. */
export const placeOn = (axis: Axis, combination: number) => Math.floor(combination / axis.stride) % axis.values.length;

export function strategyAt({ base, axes }: Grid, combination: number): Strategy {
  return axes.reduce((strategy, axis) => withChange(strategy, axis.changes[placeOn(axis, combination)]!), base);
}

export function valuesAt({ axes }: Grid, combination: number): Record<string, number | string> {
  return Object.fromEntries(axes.map((axis) => [axis.path, axis.values[placeOn(axis, combination)]!]));
}

/** The combinations one step away along one axis. */
export function neighboursOf({ axes }: Grid, combination: number): number[] {
  return axes.flatMap((axis) =>
    [-1, 1]
      .filter((step) => axis.values[placeOn(axis, combination) + step] !== undefined)
      .map((step) => combination + step * axis.stride),
  );
}

/** The last combination, which has the largest of every number: the longest periods, and every stop that any has. */
export const largestOf = (grid: Grid) => strategyAt(grid, grid.combinations - 1);

/** The position of the indicator that an axis varies, if it varies one. */
export function indicatorOf({ changes: [change] }: Axis): number | undefined {
  return change && 'param' in change ? change.indicator : undefined;
}

/** The positions of the indicators that a condition reads in any combination. */
export function usedIndicators({ base, axes }: Grid): Set<number> {
  const varied = axes.flatMap(({ changes }) => changes.flatMap((change) => ('list' in change ? change.condition : [])));
  const operands = [...base.entry_conditions, ...base.exit_conditions, ...varied].flatMap((c) => [c.left, c.right]);
  return new Set(operands.flatMap((operand) => (typeof operand === 'object' ? operand.indicator : [])));
}

/** The columns of the candles that any combination reads. */
export function usedColumns(grid: Grid): Column[] {
  const first = strategyAt(grid, 0);
  const variants = grid.axes.flatMap(({ changes }) => changes.map((change) => withChange(first, change)));
  return [...new Set(variants.flatMap(columnsOf))];
}
