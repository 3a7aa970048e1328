import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { routes } from '@marketglass/venue-quantconnect';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { project } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { tablePage } from '../support/tables.ts';

export const readProjectCollaborators = readTool({
  name: 'read_project_collaborators',
  title: 'Collaborators',
  description: 'Who can see or change a project.',
  routes: routes.collaborators,
  input: z.object({ ...project, ...barePageInput }),
  output: z.object({ collaborators: tableSchema, ...pageOutput }),
  example: PROJECT_EXAMPLE,
  async run(args, { venue }) {
    const { items, asOf, ...completeness } = await venue.collaborators(args.project_id);
    return tablePage('collaborators', args, {
      items,
      toRow: ({ uid, name, permission, liveControl, owner }) => ({
        user_id: uid,
        name,
        permission,
        live_control: liveControl,
        owner,
      }),
      asOf,
      completeness,
    });
  },
});
