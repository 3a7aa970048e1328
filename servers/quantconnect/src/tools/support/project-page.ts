import { CodedError, invalidInput } from '@marketglass/core/errors';
import { comparePositions, type PageRequest, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { mergeWarnings, notice, type Project } from '@marketglass/venue-quantconnect';
import { z } from 'zod';
import type { Context } from './context.ts';
import { newestFirst, parametersCell, tablePage } from './tables.ts';

export const projectsOutput = z.object({ projects: tableSchema, ...pageOutput });

interface ProjectQuery extends PageRequest {
  project_id?: number | undefined;
  start?: number | undefined;
}

const positionOf = ({ created, projectId }: Project) => newestFirst(created, projectId);

export async function projectPage(
  { project_id, start = 0, ...request }: ProjectQuery,
  isDetailed: boolean,
  { venue }: Context,
) {
  if (project_id && start > 0) throw invalidInput('start pages through all projects. Leave out start or project_id.');
  const { items: all, asOf, ...completeness } = await venue.projects(project_id);
  const items = all.filter((found) => !project_id || found.projectId === String(project_id));
  if (project_id && items.length === 0 && completeness.complete)
    throw new CodedError('not_found', `There is no project ${project_id}. list_projects gives the ids.`);
  const page = tablePage('projects', request, {
    items: items.sort((a, b) => comparePositions(positionOf(a), positionOf(b))).slice(start),
    positionOf,
    toRow: (found) => ({
      project_id: found.projectId,
      name: found.name,
      language: found.language,
      modified_at: found.modified,
      ...(isDetailed && {
        created_at: found.created,
        organization_id: found.organizationId,
        lean_version_id: found.leanVersionId,
        description: found.description,
        parameters: parametersCell(found.parameters),
      }),
    }),
    asOf,
    completeness: mergeWarnings(
      completeness,
      isDetailed && items.some(({ parameters }) => !parameters) && notice('QuantConnect left out some parameters.'),
    ),
  });
  return { ...page, total: items.length };
}
