import { invalidInput } from '@marketglass/core/errors';
import { isoOrNull } from '@marketglass/core/time';
import { trustOutput } from '@marketglass/toolkit/paging';
import { clip } from '@marketglass/toolkit/table';
import { routes, statusWord } from '@marketglass/venue-quantconnect';
import { nameOf, openLocalRun } from '@marketglass/venue-quantconnect/files';
import { describeSource, runWarnings } from '@marketglass/venue-quantconnect/lean';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { backtestSource } from './support/arguments.ts';
import type { Context } from './support/context.ts';
import { datesCovered, isCutShort, tryCurves } from './support/equity-curve.ts';
import { readTool } from './support/read-tool.ts';
import { type Source, sourceOf } from './support/source.ts';
import { amount, chartNamesNote, resultFooter, shownMap, shownText, text, textMapSchema } from './support/tables.ts';

async function summaryAt(source: Source, { venue, runtime }: Context) {
  if (!('path' in source)) return venue.backtestSummary(source);
  const { contents, file } = await openLocalRun(source.path, runtime);
  if (contents.summary) return { data: contents.summary, asOf: Date.now() };
  throw invalidInput(
    `${nameOf(file)} is ${describeSource(contents.kind)} but no statistics. Use analyze_backtest_orders on it.`,
  );
}

export const readBacktest = readTool({
  name: 'read_backtest',
  title: 'Backtest',
  description: "A backtest's status, error, parameters, statistics and chart names.",
  routes: [...routes.backtestSummary, ...routes.backtestChart],
  input: z.object(backtestSource),
  output: z.object({
    name: text,
    note: text,
    status: text,
    progress: amount,
    error: text,
    stack_trace: text,
    created_at: text,
    start: text,
    end: text,
    parameters: textMapSchema,
    statistics: textMapSchema,
    runtime_statistics: textMapSchema,
    charts: z.array(z.string()),
    ...trustOutput,
  }),
  example: BACKTEST_EXAMPLE,
  async run(args, context) {
    const source = sourceOf(args);
    const { data: summary, asOf } = await summaryAt(source, context);
    const needsCurve = summary.isFinished !== false && (isCutShort(summary) || summary.end === null);
    const curves = needsCurve && (await tryCurves(source, summary, 'end is null', context));
    const { start, end } = datesCovered(summary, curves ? curves.equity : []);
    const shown = {
      name: shownText(summary.name, 200),
      note: shownText(summary.note),
      status: statusWord(summary.status),
      progress: summary.progress,
      error: shownText(summary.error),
      stack_trace: shownText(summary.stackTrace),
      created_at: isoOrNull(summary.createdAt),
      start: isoOrNull(start),
      end: isoOrNull(end),
      parameters: shownMap(summary.parameters),
      statistics: shownMap(summary.statistics),
      runtime_statistics: shownMap(summary.runtimeStatistics),
      charts: summary.chartNames.map((name) => clip(name, 100)),
    };
    return { ...shown, ...resultFooter(asOf, runWarnings(summary), curves, chartNamesNote(shown.charts)) };
  },
});
