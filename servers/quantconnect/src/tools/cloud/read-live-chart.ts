import { SECOND } from '@marketglass/core/time';
import { live } from '@marketglass/venue-quantconnect/endpoints/live';
import { POINTS_FETCHED } from '@marketglass/venue-quantconnect/lean/chart';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { project } from '../support/arguments.ts';
import { chartAnswer, chartInput, chartOutput, nameAmong, unwrapChart } from '../support/chart-answer.ts';
import { reporterOf } from '../support/context.ts';
import { readTool } from '../support/read-tool.ts';

export const readLiveChart = readTool({
  name: 'read_live_chart',
  title: 'Live chart',
  description: "A live algorithm's chart, thinned, with an optional PNG.",
  routes: [live.read, live.chart],
  input: z.object({ ...project, ...chartInput.shape }),
  translate: unwrapChart,
  output: chartOutput,
  example: PROJECT_EXAMPLE,
  async run(args, context) {
    const projectId = args.project_id;
    const { charts } = (await context.venue.read(live.read, { projectId })).data;
    const name = charts.length > 0 ? nameAmong(args.name, charts, 'chart') : args.name;
    const span = { start: Math.floor((args.from ?? 0) / SECOND), end: Math.floor((args.to ?? Date.now()) / SECOND) };
    const params = { projectId, name, count: POINTS_FETCHED, ...span };
    const { data: series, asOf } = await context.venue.readWhenReady(live.chart, params, reporterOf(context));
    return chartAnswer({ name, series, asOf }, args, context);
  },
});
