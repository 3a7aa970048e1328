import { barePageInput } from '@marketglass/toolkit/paging';
import { routes } from '@marketglass/venue-quantconnect';
import { z } from 'zod';
import { projectPage, projectsOutput } from '../support/project-page.ts';
import { readTool } from '../support/read-tool.ts';

export const listProjects = readTool({
  name: 'list_projects',
  title: 'Projects',
  description: 'Your projects, newest first.',
  routes: routes.projects,
  input: z.object(barePageInput),
  output: projectsOutput,
  example: {},
  run: (args, context) => projectPage(args, false, context),
});
