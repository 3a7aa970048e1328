import { routes } from '@marketglass/venue-quantconnect';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { liveSource } from '../support/arguments.ts';
import { chartAnswer, chartInput, chartOutput, nameAmong, unwrapChart } from '../support/chart-answer.ts';
import { reporterOf } from '../support/context.ts';
import { localChart } from '../support/local-chart.ts';
import { readTool } from '../support/read-tool.ts';
import { runTitleOf } from '../support/runs.ts';
import { liveSourceOf } from '../support/source.ts';

export const readLiveChart = readTool({
  name: 'read_live_chart',
  title: 'Live chart',
  description: "A live algorithm's chart, thinned, with an optional PNG.",
  routes: [...routes.latestDeployment, ...routes.liveChart],
  input: z.object({ ...liveSource, ...chartInput.shape }),
  translate: unwrapChart,
  output: chartOutput,
  example: PROJECT_EXAMPLE,
  async run(args, context) {
    const source = liveSourceOf(args);
    if ('path' in source)
      return chartAnswer(await localChart(source.path, args, context, { isLive: true }), args, context);
    const { projectId } = source;
    const { charts, projectName } = (await context.venue.latestDeployment(projectId)).data;
    const name = charts.length > 0 ? nameAmong(args.name, charts, 'chart') : args.name;
    const chart = { name, from: args.from, to: args.to };
    const { data: series, asOf } = await context.venue.liveChart(projectId, chart, reporterOf(context));
    const run = { name: runTitleOf({ projectId }, projectName), currency: null };
    return chartAnswer({ name, series, run, asOf }, args, context);
  },
});
