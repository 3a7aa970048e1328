import { trustOutput } from '@marketglass/toolkit/paging';
import { clip } from '@marketglass/toolkit/table';
import { routes } from '@marketglass/venue-quantconnect';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { project } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { chartNamesNote, resultFooter, shownMap, shownText, text, textMapSchema } from '../support/tables.ts';

export const readLiveAlgorithm = readTool({
  name: 'read_live_algorithm',
  title: 'Live algorithm',
  description: "A project's latest deployment: status, statistics and chart names.",
  routes: routes.latestDeployment,
  input: z.object(project),
  output: z.object({
    deploy_id: z.string(),
    project_name: text,
    status: text,
    message: text,
    brokerage: text,
    launched_at: text,
    stopped_at: text,
    runtime_statistics: textMapSchema,
    charts: z.array(z.string()),
    ...trustOutput,
  }),
  example: PROJECT_EXAMPLE,
  async run(args, { venue }) {
    const { data, asOf } = await venue.latestDeployment(args.project_id);
    return {
      deploy_id: data.deployId,
      project_name: shownText(data.projectName, 200),
      status: data.status,
      message: shownText(data.message),
      brokerage: data.brokerage,
      launched_at: data.launched,
      stopped_at: data.stopped,
      runtime_statistics: shownMap(data.runtimeStatistics ?? {}),
      charts: data.charts.map((name) => clip(name, 100)),
      ...resultFooter(asOf, chartNamesNote(data.charts)),
    };
  },
});
