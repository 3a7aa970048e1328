import { type Axis, placeOn } from '@marketglass/backtest/sweep/grid';
import { LEFT_OUT, type Sweep, signOf } from '@marketglass/backtest/sweep/sweep';
import type { BarPanel, Figure, HeatMap } from '@marketglass/charts/figure';
import { coarsened, heatValue } from '@marketglass/charts/heat';
import { clip } from '@marketglass/toolkit/table';
import { headingOf } from './heading.ts';
import type { SweepResult } from './sweep-result.ts';

/** As many figures as a result has room for beside its other tables. */
const MAX_CELLS = 1200;
const MAX_ROWS = 30;
const MAX_LABEL_LENGTH = 100;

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
  const labelsOf = ({ values }: Axis) => values.map((value) => (typeof value === 'boolean' ? String(value) : value));
  const columns = x.values.length;
  const heatMap: HeatMap = {
    x: { name: x.path, values: labelsOf(x) },
    y: y ? { name: y.path, values: labelsOf(y) } : { name: '', values: [objective] },
    values: new Float64Array(columns * (y?.values.length ?? 1)).map((_, cell) =>
      valueAt(shift(x, cell % columns) + (y ? shift(y, Math.floor(cell / columns)) : 0)),
    ),
    valueName: objective,
    lowerIsBetter: signOf(objective) < 0,
    best: { column: placeOn(x, winner), row: y ? placeOn(y, winner) : 0 },
  };
  return { held, heatMap, hasTwoAxes: y !== undefined };
}

function barsOf({ x, values, valueName, lowerIsBetter }: HeatMap): BarPanel {
  const bars = x.values.map((value, place) => ({ label: String(value), value: values[place] ?? null }));
  return { title: `${valueName} by ${x.name}`, by: 'step', isChange: !lowerIsBetter, bars };
}

/** The drawn figures, with a row for each x value and a column for each y value. */
function tableOf(whole: HeatMap, hasTwoAxes: boolean) {
  const rows = Math.min(MAX_ROWS, whole.y.values.length);
  // A row's own label takes the room of a cell or two.
  const map = coarsened(whole, Math.floor(MAX_CELLS / (rows + 1)), rows);
  const cellOf = (value: number) => (Number.isFinite(value) ? Number(value.toPrecision(4)) : null);
  const labels = map.y.values.map((value) => (hasTwoAxes ? `${map.y.name}=${value}` : String(value)));
  const table = {
    columns: [map.x.name, ...labels].map((name) => clip(name, MAX_LABEL_LENGTH)),
    rows: map.x.values.map((value, column) => [value, ...labels.map((_, row) => cellOf(heatValue(map, column, row)))]),
  };
  return {
    table,
    numbers: map === whole ? 'In scores.' : 'In scores, where each is the best of a block of neighbours.',
  };
}

interface Outcome {
  sweep: Sweep;
  scores: Float64Array;
  winner: number;
}

/** A sweep's figure, the table of the numbers behind it, and a sentence that points to that table. */
export function sweepPicture(result: SweepResult, { sweep, scores, winner }: Outcome, demo: boolean, zoneMs: number) {
  const { held, heatMap, hasTwoAxes } = scoresOf(sweep, scores, winner);
  const { best, neighbours, walk_forward: tested } = result;
  const winners = (column: string) => {
    const value = best.rows[0]?.[best.columns.indexOf(column)];
    return typeof value === 'number' ? value : null;
  };
  const figure: Figure = {
    ...headingOf(result, demo, zoneMs, [
      'Sweep',
      `${result.combinations.toLocaleString('en-US')} combinations`,
      ...held,
    ]),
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
    ...(hasTwoAxes ? { heatMap } : { bars: [barsOf(heatMap)] }),
    tables: [
      { title: 'Best combinations', ...best },
      { title: "The winner's neighbours", ...neighbours },
      ...(tested ? [{ title: 'Walk-forward folds', ...tested.folds }] : []),
    ],
    notes: [result.verdict, ...result.warnings],
  };
  return { figure, ...tableOf(heatMap, hasTwoAxes) };
}
