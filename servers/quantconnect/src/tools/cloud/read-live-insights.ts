import { barePageInput } from '@marketglass/toolkit/paging';
import { routes } from '@marketglass/venue-quantconnect';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { deployment, rowStart, unwrapWindow } from '../support/arguments.ts';
import { reporterOf } from '../support/context.ts';
import { insightPage, insightsOutput } from '../support/insight-page.ts';
import { readTool } from '../support/read-tool.ts';
import { staleDataNotice } from '../support/tables.ts';

export const readLiveInsights = readTool({
  name: 'read_live_insights',
  title: 'Live insights',
  description: "A deployment's alpha insights; by default the latest's.",
  routes: routes.liveInsights,
  input: z.object({ ...deployment, ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: insightsOutput,
  example: PROJECT_EXAMPLE,
  async run({ project_id: projectId, algorithm_id: deployId, ...args }, context) {
    const list = await context.venue.liveInsights({ projectId, deployId }, reporterOf(context));
    return insightPage({ list, completeness: staleDataNotice(10) }, args, context);
  },
});
