import { barePageInput } from '@marketglass/toolkit/paging';
import { routes } from '@marketglass/venue-quantconnect';
import { PROJECT_EXAMPLE } from '@marketglass/venue-quantconnect/simulator/ids';
import { z } from 'zod';
import { projectId, rowStart, unwrapWindow } from '../support/arguments.ts';
import { projectPage, projectsOutput } from '../support/project-page.ts';
import { readTool } from '../support/read-tool.ts';

export const readProject = readTool({
  name: 'read_project',
  title: 'Project',
  description: 'Details and parameters of one project, or of all.',
  routes: routes.projects,
  input: z.object({ project_id: projectId.optional(), ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: projectsOutput,
  example: PROJECT_EXAMPLE,
  run: (args, context) => projectPage(args, true, context),
});
