import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { routes } from '@marketglass/venue-quantconnect';
import { z } from 'zod';
import { projectId } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { newestFirst, shownText, tablePage } from '../support/tables.ts';

export const listLiveAlgorithms = readTool({
  name: 'list_live_algorithms',
  title: 'Live algorithms',
  description: 'Live deployments, newest first.',
  routes: routes.deployments,
  input: z.object({
    project_id: projectId.optional(),
    status: z.enum(['running', 'stopped', 'runtime_error', 'liquidated']).optional(),
    ...barePageInput,
  }),
  output: z.object({ deployments: tableSchema, ...pageOutput }),
  example: {},
  async run(args, { venue }) {
    const { items, asOf, ...completeness } = await venue.deployments(args.project_id, args.status);
    return tablePage('deployments', args, {
      items: items.filter(
        (found) =>
          (!args.project_id || found.projectId === String(args.project_id)) &&
          (!args.status || found.status === args.status),
      ),
      positionOf: ({ launched, deployId }) => newestFirst(launched, deployId),
      toRow: (found) => ({
        project_id: found.projectId,
        deploy_id: found.deployId,
        status: found.status,
        brokerage: found.brokerage,
        equity: found.equity,
        launched_at: found.launched,
        stopped_at: found.stopped,
        error: shownText(found.error, 300),
      }),
      asOf,
      completeness,
    });
  },
});
