import type { Series as NamedSeries } from '../figure.ts';
import { element, round } from './svg.ts';

type Point = [x: number, y: number];

type Series = Omit<NamedSeries, 'name'>;

export type Scale = (value: number) => number;

/** The places of the first, lowest, highest and last value in each column of pixels, so that no spike is lost. */
export function thin({ time, values }: Series, x: Scale): number[][] {
  const runs: number[][] = [];
  const valueAt = (at: number) => values[at] ?? Number.NaN;
  let run: number[] | undefined;
  let broken = false;
  for (let at = 0; at < time.length; ) {
    const column = Math.floor(x(time[at] ?? 0));
    let first = -1;
    let low = -1;
    let high = -1;
    let last = -1;
    do {
      const value = valueAt(at);
      if (!Number.isFinite(value)) broken = true;
      else {
        if (first < 0) {
          first = at;
          low = at;
          high = at;
          if (broken) run = undefined;
        }
        if (value < valueAt(low)) low = at;
        if (value > valueAt(high)) high = at;
        last = at;
        broken = false;
      }
      at++;
    } while (at < time.length && Math.floor(x(time[at] ?? 0)) <= column);
    if (first < 0) continue;
    if (!run) {
      run = [];
      runs.push(run);
    }
    run.push(...new Set([first, low, high, last].sort((a, b) => a - b)));
  }
  return runs;
}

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
