import { fieldsReader, Malformed, optionalNumber, optionalText, readEach, readMap, readTime } from './fields.ts';

export type Point = [time: number, value: number];

export interface Series {
  name: string;
  unit: string | null;
  /** Oldest first. A candle counts as its close. */
  points: Point[];
}

export const EQUITY_CHART = 'Strategy Equity';

const chartFields = fieldsReader('chart', ['series']);
const seriesFields = fieldsReader('series', ['unit', 'values']);
const pointFields = fieldsReader('point', ['x', 'y', 'time', 'close']);

/** A point is `[t, y]`, `[t, open, high, low, close]` or `{x, y}`, and its value may be null. */
function readPoint(point: unknown): Point | null {
  if (point === null) return null;
  const fields: ReturnType<typeof pointFields> = Array.isArray(point)
    ? { x: point[0], y: point[point.length > 2 ? 4 : 1] }
    : pointFields(point);
  const value = optionalNumber(fields.y ?? fields.close, 'the value');
  return value === null ? null : [readTime(fields.x ?? fields.time, 'the time'), value];
}

export function readChart(chart: unknown): Series[] {
  const all = chartFields(chart).series;
  if (all === undefined) throw new Malformed('the chart has no series');
  return Object.entries(readMap(all, 'series')).map(([name, series]) => {
    const { unit, values } = seriesFields(series);
    // A series with no points has an empty list.
    if (values === undefined) throw new Malformed(`the series ${name} has no values`);
    const points = readEach(values, 'point', readPoint).filter((point) => point !== null);
    return { name, unit: optionalText(unit, 'unit'), points: points.sort(([a], [b]) => a - b) };
  });
}

/** At most `count` real points: the first, the last, and the lowest and highest of each stretch between them. */
export function thin(points: readonly Point[], count: number): readonly Point[] {
  if (points.length <= count) return points;
  const inner = points.slice(1, -1);
  const stretches = Math.floor((count - 2) / 2);
  const extremes = Array.from({ length: stretches }, (_, index) => {
    const edge = (at: number) => Math.floor((at * inner.length) / stretches);
    const stretch = inner.slice(edge(index), edge(index + 1));
    const low = stretch.reduce((best, point) => (point[1] < best[1] ? point : best));
    const high = stretch.reduce((best, point) => (point[1] > best[1] ? point : best));
    return stretch.filter((point) => point === low || point === high);
  });
  return [...points.slice(0, 1), ...extremes.flat(), ...points.slice(-1)];
}
