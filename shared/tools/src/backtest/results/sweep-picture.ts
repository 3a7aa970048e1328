import { type Axis, placeOn } from '@marketglass/backtest/sweep/grid';
import { LEFT_OUT, type Sweep, signOf } from '@marketglass/backtest/sweep/sweep';
import type { Figure } from '@marketglass/charts/figure';
import { headingOf } from './heading.ts';
import type { SweepResult } from './sweep-result.ts';

export const SWEEP_NUMBERS = 'The top rows are in best, and those around the winner in neighbours. Raise top for more.';

/** The objective over the two longest axes, or over the only one. Any others stand at the winner's values. */
function scoresOf({ grid, objective }: Sweep, scores: Float64Array, winner: number) {
  const longest = grid.axes.toSorted((a, b) => b.values.length - a.values.length).slice(0, 2);
  const [x, y] = grid.axes.filter((axis) => longest.includes(axis));
  if (!x) throw new Error('a grid has no axis');
  const held = grid.axes
    .filter((axis) => !longest.includes(axis))
    .map((axis) => `${axis.path} = ${axis.values[placeOn(axis, winner)]}`);
  const shift = (axis: Axis, place: number) => (place - placeOn(axis, winner)) * axis.stride;
  const valueAt = (offset: number) => {
    const score = scores[winner + offset] ?? LEFT_OUT;
    return score === LEFT_OUT ? Number.NaN : signOf(objective) * score;
  };
  const lowerIsBetter = signOf(objective) < 0;
  if (!y) {
    const bars = x.values.map((value, place) => ({ label: String(value), value: valueAt(shift(x, place)) }));
    return {
      held,
      bars: [{ title: `${objective} by ${x.path}`, by: 'step', isChange: !lowerIsBetter, bars }],
    } as const;
  }
  const labelsOf = ({ values }: Axis) => values.map((value) => (typeof value === 'boolean' ? String(value) : value));
  const columns = x.values.length;
  const heatMap = {
    x: { name: x.path, values: labelsOf(x) },
    y: { name: y.path, values: labelsOf(y) },
    values: new Float64Array(columns * y.values.length).map((_, cell) =>
      valueAt(shift(x, cell % columns) + shift(y, Math.floor(cell / columns))),
    ),
    valueName: objective,
    lowerIsBetter,
    best: { column: placeOn(x, winner), row: placeOn(y, winner) },
  };
  return { held, heatMap };
}

export function sweepFigure(
  result: SweepResult,
  sweep: Sweep,
  scores: Float64Array,
  winner: number,
  demo: boolean,
): Figure {
  const { held, ...drawn } = scoresOf(sweep, scores, winner);
  const { best, neighbours, walk_forward: tested } = result;
  const winners = (column: string) => {
    const value = best.rows[0]?.[best.columns.indexOf(column)];
    return typeof value === 'number' ? value : null;
  };
  return {
    ...headingOf(result, demo, ['Sweep', `${result.combinations.toLocaleString('en-US')} combinations`, ...held]),
    stats: [
      { label: "Winner's return", value: winners('total_return_pct'), unit: '%', isChange: true },
      { label: 'Buy and hold', value: result.benchmark_return_pct, unit: '%', isChange: true },
      { label: "Winner's Sharpe ratio", value: winners('sharpe_ratio') },
      { label: 'Best Sharpe by luck', value: result.lucky_sharpe },
      { label: 'Beyond luck', value: result.significant ? 'Yes' : 'No' },
      tested
        ? { label: 'Return on unseen bars', value: tested.total_return_pct, unit: '%', isChange: true }
        : { label: "Winner's max drawdown", value: winners('max_drawdown_pct'), unit: '%' },
    ],
    ...drawn,
    tables: [
      { title: 'Best combinations', ...best },
      { title: "The winner's neighbours", ...neighbours },
      ...(tested ? [{ title: 'Walk-forward folds', ...tested.folds }] : []),
    ],
    notes: [result.verdict, ...result.warnings],
  };
}
