import { z } from 'zod';
import { live } from '../../adapter/endpoints/live.ts';
import { type WindowedList, windowedList } from '../../adapter/windows.ts';
import { PROJECT_EXAMPLE } from '../../demo/ids.ts';
import { deployment, unwrapWindow } from '../support/arguments.ts';
import { reporterOf } from '../support/context.ts';
import { LOG_WIDTH, logInput, logOutput, logPage } from '../support/log-page.ts';
import { readTool } from '../support/read-tool.ts';
import { staleness } from '../support/tables.ts';

export const readLiveLogs = readTool({
  name: 'read_live_logs',
  title: 'Live logs',
  description: "A live algorithm's log lines, earlier deployments' included.",
  routes: [live.read, live.logs],
  input: z.object({ ...deployment, ...logInput }),
  unadvertised: ['start'],
  translate(raw) {
    const { format: _alwaysJson, ...rest } = unwrapWindow(raw);
    return rest;
  },
  output: logOutput,
  example: PROJECT_EXAMPLE,
  async run(args, context) {
    const { venue } = context;
    const projectId = args.project_id;
    const algorithmId = args.algorithm_id ?? (await venue.read(live.read, { projectId })).data.deployId;
    const lines: WindowedList<string> = {
      noun: 'lines',
      width: LOG_WIDTH,
      endpoint: live.logs,
      params: { projectId, algorithmId, query: args.query, format: 'json' },
      bounds: ['startLine', 'endLine'],
      isFinal: false,
    };
    return logPage(windowedList(venue, lines, reporterOf(context)), staleness(5), args, context);
  },
});
