import { CodedError } from '@marketglass/core/errors';
import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput, type PageRequest, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { projects } from '../../adapter/endpoints/projects.ts';
import { statusWord } from '../../adapter/reply-parts.ts';
import { DEMO_COMPILE, PROJECT_EXAMPLE } from '../../demo/ids.ts';
import { noting } from '../../lean/backtest.ts';
import { project, projectId, rowStart, unwrapWindow } from '../support/arguments.ts';
import type { Context } from '../support/context.ts';
import { readTool } from '../support/read-tool.ts';
import { newestFirst, parametersCell, tablePage, text } from '../support/tables.ts';
import { hideSecrets, shownText } from '../support/typed-secrets.ts';

const projectsOutput = z.object({ projects: tableSchema, ...pageOutput });

interface ProjectQuery extends PageRequest {
  project_id?: number | undefined;
  start?: number | undefined;
}

async function projectPage(
  { project_id, start = 0, ...request }: ProjectQuery,
  isDetailed: boolean,
  { venue }: Context,
) {
  const { data, asOf } = await venue.read(projects.read, { projectId: project_id });
  const items = data.projects.filter((found) => !project_id || found.projectId === String(project_id));
  if (project_id && items.length === 0)
    throw new CodedError('not_found', `There is no project ${project_id}. list_projects gives the ids.`);
  const page = tablePage('projects', request, {
    items: project_id ? items : items.slice(start),
    positionOf: ({ created, projectId }) => newestFirst(created, projectId),
    toRow: (found) => ({
      project_id: found.projectId,
      name: found.name,
      language: found.language,
      modified_at: found.modified,
      ...(isDetailed && {
        created_at: found.created,
        organization_id: found.organizationId,
        lean_version_id: found.leanVersionId,
        description: shownText(found.description),
        parameters: parametersCell(found.parameters),
      }),
    }),
    asOf,
    caveats:
      isDetailed && items.some(({ parameters }) => !parameters) && noting('QuantConnect left out some parameters.'),
  });
  return { ...page, total: items.length };
}

export const listProjects = readTool({
  name: 'list_projects',
  title: 'Projects',
  description: 'Your projects, newest first.',
  routes: [projects.read],
  input: z.object(barePageInput),
  output: projectsOutput,
  example: {},
  run: (args, context) => projectPage(args, false, context),
});

export const readProject = readTool({
  name: 'read_project',
  title: 'Project',
  description: 'Details and parameters of one project, or of all.',
  routes: [projects.read],
  input: z.object({ project_id: projectId.optional(), ...barePageInput, ...rowStart }),
  unadvertised: ['start'],
  translate: unwrapWindow,
  output: projectsOutput,
  example: PROJECT_EXAMPLE,
  run: (args, context) => projectPage(args, true, context),
});

export const readProjectCollaborators = readTool({
  name: 'read_project_collaborators',
  title: 'Collaborators',
  description: 'Who can see or change a project.',
  routes: [projects.collaborators],
  input: z.object({ ...project, ...barePageInput }),
  output: z.object({ collaborators: tableSchema, ...pageOutput }),
  example: PROJECT_EXAMPLE,
  async run(args, { venue }) {
    const { data, asOf } = await venue.read(projects.collaborators, { projectId: args.project_id });
    return tablePage('collaborators', args, {
      items: data.collaborators,
      toRow: ({ uid, name, permission, liveControl, owner }) => ({
        user_id: uid,
        name,
        permission,
        live_control: liveControl,
        owner,
      }),
      asOf,
    });
  },
});

export const readProjectNodes = readTool({
  name: 'read_project_nodes',
  title: 'Nodes',
  description: 'The machines that a project can run on.',
  routes: [projects.nodes],
  input: z.object({ ...project, ...barePageInput }),
  output: z.object({ nodes: tableSchema, auto_select: z.boolean().nullable(), ...pageOutput }),
  example: PROJECT_EXAMPLE,
  async run(args, { venue }) {
    const { data, asOf } = await venue.read(projects.nodes, { projectId: args.project_id });
    const items = Object.entries(data.nodes).flatMap(([kind, nodes = []]) => nodes.map((node) => ({ kind, ...node })));
    const unsent = ['backtest', 'research', 'live'].filter((kind) => !(kind in data.nodes));
    const caveats = unsent.length > 0 && noting(`QuantConnect sent no list of ${unsent.join(' or ')} nodes.`);
    return {
      ...tablePage('nodes', args, { items, toRow: (node) => node, asOf, caveats }),
      auto_select: data.autoSelectNode,
    };
  },
});

export const readCompile = readTool({
  name: 'read_compile',
  title: 'Compile state',
  description: "A compile job's state and messages.",
  routes: [projects.compile],
  input: z.object({ ...project, compile_id: nameField, ...barePageInput }),
  output: z.object({ state: text, logs: tableSchema, ...pageOutput }),
  example: { ...PROJECT_EXAMPLE, compile_id: DEMO_COMPILE },
  async run(args, { venue }) {
    const { data, asOf } = await venue.read(projects.compile, {
      projectId: args.project_id,
      compileId: args.compile_id,
    });
    const toRow = (line: string) => ({ text: hideSecrets(line) });
    const caveats = !data.logs && noting('QuantConnect sent no messages for this job.');
    return {
      state: statusWord(data.state),
      ...tablePage('logs', args, { items: data.logs ?? [], toRow, asOf, caveats }),
    };
  },
});
