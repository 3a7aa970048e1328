import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { live } from '@marketglass/venue-quantconnect/endpoints/live';
import { z } from 'zod';
import { projectId } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { newestFirst, shownText, tablePage } from '../support/tables.ts';

const STATUS_NAMES = {
  running: 'Running',
  stopped: 'Stopped',
  runtime_error: 'RuntimeError',
  liquidated: 'Liquidated',
};

export const listLiveAlgorithms = readTool({
  name: 'list_live_algorithms',
  title: 'Live algorithms',
  description: 'Live deployments, newest first.',
  routes: [live.list],
  input: z.object({
    project_id: projectId.optional(),
    status: z.enum(['running', 'stopped', 'runtime_error', 'liquidated']).optional(),
    ...barePageInput,
  }),
  output: z.object({ deployments: tableSchema, ...pageOutput }),
  example: {},
  async run(args, { venue }) {
    const { data, asOf } = await venue.read(live.list, {
      projectId: args.project_id,
      status: args.status && STATUS_NAMES[args.status],
    });
    return tablePage('deployments', args, {
      items: data.live.filter(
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
    });
  },
});
