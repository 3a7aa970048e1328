import { routes } from '@marketglass/venue-quantconnect';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { deployment, liveSource, unwrapWindow } from '../support/arguments.ts';
import { reporterOf } from '../support/context.ts';
import { localLogPage, logInput, logOutput, logPage } from '../support/log-page.ts';
import { readTool } from '../support/read-tool.ts';
import { liveSourceOf } from '../support/source.ts';
import { staleDataNotice } from '../support/tables.ts';

export const readLiveLogs = readTool({
  name: 'read_live_logs',
  title: 'Live logs',
  description: "A project's live log lines, or one deployment's.",
  routes: routes.liveLog,
  input: z.object({ ...deployment, ...liveSource, ...logInput, format: z.enum(['json']).optional() }),
  unadvertised: ['start', 'format'],
  translate: unwrapWindow,
  output: logOutput,
  example: PROJECT_EXAMPLE,
  async run(args, context) {
    const source = liveSourceOf(args);
    if ('path' in source) return localLogPage(source.path, args, context, { isLive: true });
    const list = await context.venue.liveLog(source, reporterOf(context));
    return logPage({ list, completeness: staleDataNotice(5) }, args, context);
  },
});
