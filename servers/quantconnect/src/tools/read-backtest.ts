import { invalidInput } from '@marketglass/core/errors';
import { isoOrNull } from '@marketglass/core/time';
import { trustOutput } from '@marketglass/toolkit/paging';
import { clip } from '@marketglass/toolkit/table';
import { readSummaryOf } from '@marketglass/venue-quantconnect/cloud-backtest';
import { backtests } from '@marketglass/venue-quantconnect/endpoints/backtests';
import { runCaveats } from '@marketglass/venue-quantconnect/lean/backtest';
import { statusWord } from '@marketglass/venue-quantconnect/reply-parts';
import { BACKTEST_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { openLocalRun } from '../files/local-run.ts';
import { nameOf } from '../files/read-file.ts';
import { backtestSource } from './support/arguments.ts';
import type { Context } from './support/context.ts';
import { datesCovered, isCutShort, readEquityCurve } from './support/equity-curve.ts';
import { readTool } from './support/read-tool.ts';
import { type Source, sourceOf } from './support/source.ts';
import { amount, chartNamesNote, closing, shownMap, shownText, text, textMapSchema } from './support/tables.ts';

async function summaryAt(source: Source, { venue, runtime }: Context) {
  if (!('path' in source)) return readSummaryOf(venue, source);
  const { summary, file } = await openLocalRun(source.path, runtime);
  if (summary) return { data: summary, asOf: Date.now() };
  throw invalidInput(`${nameOf(file)} holds orders but no statistics. Use analyze_backtest_orders on it.`);
}

export const readBacktest = readTool({
  name: 'read_backtest',
  title: 'Backtest',
  description: "A backtest's status, error, parameters, statistics and chart names.",
  routes: [backtests.read, backtests.chart],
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
    const { start, end } = datesCovered(summary, needsCurve ? await readEquityCurve(source, summary, context) : []);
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
    return { ...shown, ...closing(asOf, runCaveats(summary), chartNamesNote(shown.charts)) };
  },
});
