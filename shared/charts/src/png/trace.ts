import type { Series as NamedSeries } from '../figure.ts';
import { thin } from '../model/thin.ts';
import { element, round } from './svg.ts';

type Point = [x: number, y: number];

type Series = Omit<NamedSeries, 'name'>;

export type Scale = (value: number) => number;

/** The unbroken stretches of a series, in pixels. */
export function trace(series: Series, x: Scale, y: Scale): Point[][] {
  return thin(series, x).map((run) => run.map((at) => [x(series.time[at] ?? 0), y(series.values[at] ?? 0)]));
}

const through = (points: Point[]) => `M${points.map(([x, y]) => `${round(x)} ${round(y)}`).join('L')}`;

export function drawLine(runs: Point[][], stroke: string, width: number): string {
  const dots = runs.flatMap(([point, next]) =>
    point && !next ? element('circle', { cx: point[0], cy: point[1], r: width + 1, fill: stroke }) : [],
  );
  const style = { fill: 'none', stroke, 'stroke-width': width, 'stroke-linejoin': 'round' };
  return element('path', { d: runs.map(through).join(''), ...style }) + dots.join('');
}

export function drawArea(runs: Point[][], baseline: number, fill: string): string {
  const closed = runs.map((run) => `${through([[run[0]?.[0] ?? 0, baseline], ...run])}V${round(baseline)}Z`);
  return element('path', { d: closed.join(''), fill, 'fill-opacity': '0.16' });
}
