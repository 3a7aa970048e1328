import { live } from '@marketglass/venue-quantconnect/endpoints/live';
import { deploymentLog, projectLog } from '@marketglass/venue-quantconnect/logs';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { deployment, unwrapWindow } from '../support/arguments.ts';
import { reporterOf } from '../support/context.ts';
import { logInput, logOutput, logPage } from '../support/log-page.ts';
import { readTool } from '../support/read-tool.ts';
import { staleness } from '../support/tables.ts';

export const readLiveLogs = readTool({
  name: 'read_live_logs',
  title: 'Live logs',
  description: "A project's live log lines, or one deployment's.",
  routes: [live.read, live.list, live.logs],
  input: z.object({ ...deployment, ...logInput, format: z.enum(['json']).optional() }),
  unadvertised: ['start', 'format'],
  translate: unwrapWindow,
  output: logOutput,
  example: PROJECT_EXAMPLE,
  async run({ project_id: projectId, algorithm_id: id, ...request }, context) {
    const { venue } = context;
    const report = reporterOf(context);
    const log = await (id ? deploymentLog(venue, { projectId, id }, report) : projectLog(venue, projectId, report));
    return logPage(log, staleness(5), request, context);
  },
});
