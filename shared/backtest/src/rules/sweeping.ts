// What the rules can tell a sweep about its grid.
import type { Axis, Grid } from '../sweep/grid.ts';
import { readPath } from './paths.ts';
import type { Rules } from './rules.ts';
import type { Variants } from './variants.ts';

/** The positions of the indicators that a condition reads in any combination. */
function usedIndicators(variants: Variants, { axes }: Grid): Set<number> {
  const { entry_conditions, exit_conditions } = variants.base;
  const changes = axes.flatMap(({ id, values }) => values.map((value) => variants.changeOf(id, value)));
  const varied = changes.flatMap((change) => ('list' in change ? change.condition : []));
  const operands = [...entry_conditions, ...exit_conditions, ...varied].flatMap(({ left, right }) => [left, right]);
  return new Set(operands.flatMap((operand) => (typeof operand === 'object' ? operand.indicator : [])));
}

export function whyUnused(variants: Variants, grid: Grid, { id, path }: Pick<Axis, 'id' | 'path'>) {
  const { indicator } = readPath(id, variants.base);
  if (indicator === undefined || usedIndicators(variants, grid).has(indicator)) return undefined;
  return `No condition reads the indicator of ${path}.`;
}

/** Over overlapping ranges, the average called fast can come out the slower, which turns the rules around. */
export function swapWarnings(base: Rules, winner: Rules): string[] {
  const periodGap = ({ indicators }: Rules, a: number, b: number) =>
    (indicators[a]!.params.period ?? 0) - (indicators[b]!.params.period ?? 0);
  return base.indicators.flatMap((one, a) =>
    base.indicators.flatMap((other, b) =>
      one.name === other.name && periodGap(base, a, b) < 0 && periodGap(winner, a, b) > 0
        ? `The winner gives ${one.key} a longer period than ${other.key}, the reverse of the strategy. To rule that out, use ranges that do not overlap.`
        : [],
    ),
  );
}
