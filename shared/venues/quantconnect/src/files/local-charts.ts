import { unescape as unescapeUrl } from 'node:querystring';
import { invalidInput } from '@marketglass/core/errors';
import type { Runtime } from '@marketglass/core/runtime';
import { DAY, HOUR } from '@marketglass/core/time';
import type { ChartQuery } from '../charts.ts';
import { COMPLETE, type Completeness, incomplete, mergeWarnings } from '../completeness.ts';
import { describeSource } from '../lean/backtest.ts';
import { EQUITY_CHART, type Point, type Series } from '../lean/chart.ts';
import { BENCHMARK_CHART, benchmarkIn, type Curves, equityIn } from '../lean/curves.ts';
import { Malformed } from '../lean/fields.ts';
import type { RunContents } from './contents.ts';
import { type DatedFile, datedFilesBeside, oneFileADay, readDatedFiles } from './live-files.ts';
import { type LocalRun, openLocalRun, stateWarnings } from './local-run.ts';
import { nameOf } from './read-file.ts';

/** The longest spans of a live run for which the files of minutes and of seconds are read. */
const LONGEST_SPAN = { minute: 7 * DAY, second: 6 * HOUR };

function chartIn({ charts }: RunContents, name: string, run: LocalRun): Series[] {
  const chart = charts.get(name) ?? [];
  if (chart instanceof Malformed) throw invalidInput(`The chart in ${nameOf(run.file)} is damaged: ${chart.message}.`);
  return chart;
}

/** The files that add detail to a span of a chart, the coarsest first. */
function filesFor(all: DatedFile[], { name, from = -Infinity, to = Infinity }: ChartQuery): DatedFile[] {
  const files = all.filter(({ start, end }) => start < to && end > from);
  const lastEnd = files.reduce((latest, { end }) => Math.max(latest, end), 0);
  const span = Math.min(to, lastEnd) - Math.max(from, files[0]?.start ?? 0);
  const days = oneFileADay(files, span <= LONGEST_SPAN.minute ? 'minute' : '10minute');
  const isOfChart = ({ chart }: DatedFile) => chart !== undefined && unescapeUrl(chart) === name;
  return [...days, ...(span <= LONGEST_SPAN.second || days.length === 0 ? files.filter(isOfChart) : [])];
}

/** Each finer stretch replaces the coarser points that it spans, so that no moment is charted twice. */
function overlay(coarse: Point[], stretches: Point[][]): Point[] {
  const points: Point[] = [];
  let next = 0;
  const add = (point: Point) => {
    if (point[0] > (points.at(-1)?.[0] ?? 0)) points.push(point);
  };
  for (const stretch of stretches) {
    const [start = 0] = stretch[0] ?? [];
    for (let point = coarse[next]; point && point[0] < start; point = coarse[++next]) add(point);
    stretch.forEach(add);
  }
  coarse.slice(next).forEach(add);
  return points;
}

function joinCharts(coarse: Series[], finer: Series[][]): Series[] {
  if (finer.length === 0) return coarse;
  const named = (chart: Series[], name: string) => chart.find((series) => series.name === name)?.points ?? [];
  const units = new Map([...coarse, ...finer.flat()].map(({ name, unit }) => [name, unit]));
  return [...units].map(([name, unit]) => ({
    name,
    unit: coarse.find((series) => series.name === name)?.unit ?? unit,
    points: overlay(
      named(coarse, name),
      finer.map((chart) => named(chart, name)),
    ),
  }));
}

/** One chart of a run, which is empty if the run has none of that name. A live run's is joined from all its files. */
export async function readLocalChart(
  run: LocalRun,
  query: ChartQuery,
  runtime: Runtime,
): Promise<{ series: Series[]; completeness: Completeness }> {
  const own = chartIn(run.contents, query.name, run);
  if (run.contents.kind !== 'live') return { series: own, completeness: COMPLETE };
  const files = filesFor(await datedFilesBeside(run.file, runtime), query);
  const { parts, completeness } = await readDatedFiles(files, runtime);
  const chartsOf = (areSeconds: boolean) =>
    parts
      .filter(({ step }) => (step === 'second') === areSeconds)
      .map(({ contents }) => chartIn(contents, query.name, run));
  return { series: joinCharts(joinCharts(own, chartsOf(false)), chartsOf(true)), completeness };
}

/** Refuses a source that cannot hold charts, saying what it holds. */
export function chartNamesOf({ contents, file }: LocalRun): string[] {
  if (contents.summary) return [...contents.charts.keys()];
  throw invalidInput(`${nameOf(file)} is ${describeSource(contents.kind)} but no charts. Give the run's result file.`);
}

export const thinnedChartWarning = ({ contents }: LocalRun) =>
  contents.kind === 'summary' &&
  incomplete("A summary file's chart is thinned and can stop short of the end. Give the full result file.");

export async function readLocalCurves(path: string, runtime: Runtime): Promise<Curves> {
  const run = await openLocalRun(path, runtime);
  const equity = await readLocalChart(run, { name: EQUITY_CHART }, runtime);
  const benchmark = await readLocalChart(run, { name: BENCHMARK_CHART }, runtime);
  return {
    equity: equityIn(equity.series),
    benchmark: benchmarkIn(benchmark.series),
    // A live run's charts are sampled from the curve, at steps of up to a day.
    thinnedBy: ['summary', 'live'].includes(run.contents.kind) ? 'lean' : null,
    asOf: Date.now(),
    ...mergeWarnings(stateWarnings(run), equity.completeness, benchmark.completeness),
  };
}
