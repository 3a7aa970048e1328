import { barePageInput } from '@marketglass/toolkit/paging';
import { z } from 'zod';
import { live } from '../../adapter/endpoints/live.ts';
import { PROJECT_EXAMPLE } from '../../demo/ids.ts';
import { deployment, rowStart, unwrapWindow } from '../support/arguments.ts';
import { insightPage, insightsOutput } from '../support/insight-page.ts';
import { readTool } from '../support/read-tool.ts';

export const readLiveInsights = readTool({
  name: 'read_live_insights',
  title: 'Live insights',
  description: "A live algorithm's alpha insights.",
  routes: [live.insights],
  input: z.object({ ...deployment, ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: insightsOutput,
  example: PROJECT_EXAMPLE,
  run(args, context) {
    const params = { projectId: args.project_id, algorithmId: args.algorithm_id };
    return insightPage({ endpoint: live.insights, params, isFinal: false }, args, context);
  },
});
