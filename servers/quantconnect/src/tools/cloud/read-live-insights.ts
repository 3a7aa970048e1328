import { barePageInput } from '@marketglass/toolkit/paging';
import { findDeployment, latestDeploymentId } from '@marketglass/venue-quantconnect/deployments';
import { live } from '@marketglass/venue-quantconnect/endpoints/live';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { deployment, rowStart, unwrapWindow } from '../support/arguments.ts';
import { insightPage, insightsOutput } from '../support/insight-page.ts';
import { readTool } from '../support/read-tool.ts';
import { staleness } from '../support/tables.ts';

export const readLiveInsights = readTool({
  name: 'read_live_insights',
  title: 'Live insights',
  description: "A deployment's alpha insights; by default the latest's.",
  routes: [live.read, live.list, live.insights],
  input: z.object({ ...deployment, ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: insightsOutput,
  example: PROJECT_EXAMPLE,
  async run({ project_id: projectId, algorithm_id: id, ...args }, context) {
    if (id) await findDeployment(context.venue, projectId, id);
    // Unlike orders and logs, insights are served for one deployment at a time.
    const params = { projectId, algorithmId: id ?? (await latestDeploymentId(context.venue, projectId)) };
    return insightPage({ endpoint: live.insights, params, isFinal: false, caveats: staleness(10) }, args, context);
  },
});
