import type { LinePanel } from '@marketglass/charts/figure';
import { groupBy } from '@marketglass/core/collections';
import { CodedError } from '@marketglass/core/errors';
import { normalizeName, suggest } from '@marketglass/core/names';
import { quote } from '@marketglass/core/secrets';
import { isoTime } from '@marketglass/core/time';
import { nameField } from '@marketglass/toolkit/fields';
import { trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { type Completeness, notice } from '@marketglass/venue-quantconnect';
import { EQUITY_CHART, type Series, thin } from '@marketglass/venue-quantconnect/lean';
import { z } from 'zod';
import { period, periodTest, requireAtMostOne, unwrapModel } from './arguments.ts';
import type { Context } from './context.ts';
import { resultFooter, tableLimiter } from './tables.ts';

const MAX_POINTS = 500;
const MAX_SERIES = 20;

export const chartInput = z.object({
  name: nameField.default(EQUITY_CHART),
  series: nameField.optional(),
  count: z.int().min(2).default(100).describe('Points a series'),
  ...period,
  generate_chart: z.boolean().optional(),
});
export type ChartRequest = z.output<typeof chartInput>;

export const chartOutput = z.object({ name: z.string(), series: tableSchema, points: tableSchema, ...trustOutput });

/** QuantConnect's own server takes `start` and `end` in Unix seconds, with 0 for no bound. */
export function unwrapChart(raw: RawArguments): RawArguments {
  const { start, end, ...rest } = unwrapModel(raw);
  const boundOf = (time: unknown) => (Number(time) === 0 ? undefined : time);
  const bounds = { start: boundOf(start), end: boundOf(end) };
  requireAtMostOne({ ...rest, ...bounds }, 'start', 'from');
  requireAtMostOne({ ...rest, ...bounds }, 'end', 'to');
  return {
    ...rest,
    ...(bounds.start !== undefined && { from: bounds.start }),
    ...(bounds.end !== undefined && { to: bounds.end }),
  };
}

/** The name as the chart spells it. */
export function nameAmong(wanted: string, names: string[], noun: string): string {
  const name = names.find((one) => one === wanted) ?? names.find((one) => normalizeName(one) === normalizeName(wanted));
  if (name !== undefined) return name;
  const advice = names.length > 0 ? suggest(wanted, names.slice(0, 50)) : 'There is none at all.';
  throw new CodedError('not_found', `There is no ${noun} named ${quote(wanted)}. ${advice}`);
}

/** One axis cannot serve both dollars and percent, so each unit has a panel. */
function panelsOf(title: string, all: Series[], currency: string | null): LinePanel[] {
  return [...groupBy(all, ({ unit }) => unit)].map(([unit, own]) => ({
    title,
    unit: title === EQUITY_CHART && own.some(({ name }) => name === 'Equity') ? (currency ?? unit) : unit,
    series: own.map(({ name, points }) => ({
      name,
      time: points.map(([time]) => time),
      values: points.map(([, value]) => value),
    })),
  }));
}

function seriesRow({ name, unit, points }: Series) {
  const values = points.map(([, value]) => value).sort((a, b) => a - b);
  return { name, unit, points: points.length, low: values[0], high: values.at(-1), last: points.at(-1)?.[1] };
}

interface Chart {
  name: string;
  series: Series[];
  /** The run that it is of. Its currency is null where LEAN's sign on the series is all that is known. */
  run: { name: string; currency: string | null };
  asOf: number;
  completeness?: Completeness;
}

export async function chartAnswer(
  chart: Chart,
  request: ChartRequest & { path?: string | undefined },
  context: Context,
): Promise<z.input<typeof chartOutput>> {
  const isInPeriod = periodTest(request.from, request.to);
  const wanted =
    request.series &&
    nameAmong(
      request.series,
      chart.series.map(({ name }) => name),
      'series',
    );
  const all = chart.series
    .filter(({ name }) => !wanted || name === wanted)
    .map((series) => ({ ...series, points: series.points.filter(([time]) => isInPeriod(time)) }));
  const shown = all.slice(0, MAX_SERIES);
  const count = Math.min(request.count, Math.floor(MAX_POINTS / Math.max(1, shown.length)));
  const rows = shown.flatMap(({ name, points }) =>
    thin(points, count).map(([time, value]) => ({ series: name, time: isoTime(time), value })),
  );
  if (request.generate_chart) {
    const isSimulated = context.runtime.demo && !request.path;
    const { name: title, currency } = chart.run;
    const notes = chart.completeness?.warnings;
    const figure = { title, isSimulated, currency, lines: panelsOf(chart.name, all, currency), notes };
    context.attachFigure(figure, 'In points. Narrow from and to for finer ones.');
  }
  const { table, completeness: limitWarnings } = tableLimiter(30_000);
  return {
    name: chart.name,
    series: table('series', all.map(seriesRow), MAX_SERIES),
    points: table('points', rows, MAX_POINTS),
    ...resultFooter(
      chart.asOf,
      chart.completeness,
      limitWarnings(),
      shown.some(({ points }) => points.length > count) &&
        notice(`Each series is thinned to at most ${count} points, keeping its ends and each stretch's low and high.`),
      rows.length === 0 && notice('The chart has no points in this period.'),
    ),
  };
}
