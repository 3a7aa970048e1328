import type { HeatMap } from '../figure.ts';
import { type Extent, formatFixed, formatNumber } from '../numbers.ts';

export interface Shade {
  /** A gain is always `up` and a loss always `down`. */
  tone: 'up' | 'down' | 'reference';
  /** How much of the tone to mix into the paper. Text in the usual ink stays readable on the strongest. */
  strength: number;
}

const WEAKEST = 0.07;
const STRONGEST = 0.72;

/** Strength grows from zero. With `spansValues`, figures of one sign use every shade, so that small differences show. */
export function shading([low, high]: Extent, { lowerIsBetter = false, spansValues = false } = {}) {
  const reach = Math.max(-low, high);
  const nearest = spansValues ? Math.max(0, low, -high) : 0;
  return (value: number): Shade => {
    const share = reach > nearest ? Math.min(1, (Math.abs(value) - nearest) / (reach - nearest)) : 0.5;
    const strength = WEAKEST + (STRONGEST - WEAKEST) * Math.max(0, share);
    if (value === 0) return { tone: 'reference', strength: WEAKEST };
    return { tone: value > 0 === lowerIsBetter ? 'down' : 'up', strength };
  };
}

export const heatValue = ({ values, x }: HeatMap, column: number, row: number) =>
  values[row * x.values.length + column] ?? Number.NaN;

/** A grid that is finer than these sizes is joined into blocks, each with its best figure and its first labels. */
export function coarsened(map: HeatMap, maxColumns: number, maxRows: number): HeatMap {
  const across = Math.ceil(map.x.values.length / maxColumns);
  const down = Math.ceil(map.y.values.length / maxRows);
  if (across * down <= 1) return map;
  const x = { ...map.x, values: map.x.values.filter((_, at) => at % across === 0) };
  const y = { ...map.y, values: map.y.values.filter((_, at) => at % down === 0) };
  const values = new Float64Array(x.values.length * y.values.length).fill(Number.NaN);
  for (let row = 0; row < map.y.values.length; row++) {
    for (let column = 0; column < map.x.values.length; column++) {
      const value = heatValue(map, column, row);
      const block = Math.floor(row / down) * x.values.length + Math.floor(column / across);
      const held = values[block] ?? Number.NaN;
      if (Number.isFinite(value) && !(map.lowerIsBetter ? held <= value : held >= value)) values[block] = value;
    }
  }
  const best = map.best && { column: Math.floor(map.best.column / across), row: Math.floor(map.best.row / down) };
  return { ...map, x, y, values, best };
}

/** Names the best cell of `map`, and what a reader of `drawn` must know. */
export function heatCaption(map: HeatMap, drawn: HeatMap): string {
  const { best, x, y, valueName } = map;
  const value = best ? heatValue(map, best.column, best.row) : Number.NaN;
  const place = best && `${x.name} ${x.values[best.column]}, ${y.name} ${y.values[best.row]}`;
  return [
    Number.isFinite(value) ? `${valueName}: best ${formatNumber(value, '', 4)} at ${place}` : valueName,
    ...(drawn === map ? [] : ['each cell shows the best of its block']),
    ...(Array.from(drawn.values).every(Number.isFinite) ? [] : ['grey has no result']),
  ].join(' · ');
}

/** Writes the cells of one map alike. */
export function heatFormat([low, high]: Extent): (value: number) => string {
  const hasDecimals = Math.max(-low, high) < 10 && high - low > 0.2;
  return (value) => (hasDecimals ? formatFixed(value, 2) : formatNumber(value));
}
