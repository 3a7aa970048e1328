import { mergeWarnings } from '@marketglass/venue-quantconnect';
import {
  chartNamesOf,
  openLiveRun,
  openLocalRun,
  readLocalChart,
  stateWarnings,
  thinnedChartWarning,
} from '@marketglass/venue-quantconnect/files';
import { type ChartRequest, nameAmong } from './chart-answer.ts';
import type { Context } from './context.ts';
import { runTitleOf } from './runs.ts';

export async function localChart(path: string, request: ChartRequest, { runtime }: Context, { isLive = false } = {}) {
  const run = await (isLive ? openLiveRun : openLocalRun)(path, runtime);
  const name = nameAmong(request.name, chartNamesOf(run), 'chart');
  const { series, completeness } = await readLocalChart(run, { name, from: request.from, to: request.to }, runtime);
  const { summary } = run.contents;
  return {
    name,
    series,
    run: { name: runTitleOf({ path }, summary?.name), currency: summary?.accountCurrency ?? null },
    asOf: Date.now(),
    completeness: mergeWarnings(stateWarnings(run, { isLive }), thinnedChartWarning(run), completeness),
  };
}
