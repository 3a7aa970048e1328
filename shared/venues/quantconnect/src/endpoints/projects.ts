import { identifier, optionalNumeric, optionalText } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';
import { endpoint, optionalFlag, optionalId, optionalTime, optionalWord, orEmptyList, textMap } from './schemas.ts';

// Each schema names the only fields that leave this layer. Replies also hold broker logins, keys and e-mail addresses.
const project = z.object({
  projectId: identifier,
  organizationId: optionalId,
  name: z.string(),
  description: optionalText,
  language: optionalText.transform((code) => (code === 'Py' ? 'python' : code === 'C#' ? 'csharp' : code)),
  created: optionalTime,
  modified: optionalTime,
  leanVersionId: optionalId,
  parameters: textMap,
});

const collaborator = z.object({
  uid: optionalId,
  name: optionalText,
  permission: optionalWord,
  liveControl: optionalFlag,
  owner: optionalFlag,
});

const node = z.object({
  id: identifier,
  name: optionalText,
  sku: optionalText,
  cpu: optionalNumeric,
  ram: optionalNumeric,
  busy: optionalFlag,
  active: optionalFlag,
});

const file = z.object({
  name: z.string(),
  content: z.string().nullable(),
  modified: optionalTime,
  isLibrary: optionalFlag,
});

export type Project = z.output<typeof project>;
export type ProjectFile = z.output<typeof file>;

export const projects = {
  read: endpoint('/projects/read', ['projectId'], z.object({ projects: rowsOf(project) })),
  collaborators: endpoint(
    '/projects/collaboration/read',
    ['projectId'],
    z.object({ collaborators: rowsOf(collaborator) }),
  ),
  nodes: endpoint(
    '/projects/nodes/read',
    ['projectId'],
    z.object({
      nodes: orEmptyList(z.object({ backtest: z.array(node), research: z.array(node), live: z.array(node) }).partial()),
      autoSelectNode: optionalFlag,
    }),
  ),
  files: endpoint('/files/read', ['projectId', 'name', 'codeSourceId'], z.object({ files: z.array(file) })),
  compile: endpoint(
    '/compile/read',
    ['projectId', 'compileId'],
    z.object({ state: z.union([z.string(), z.number()]), logs: z.array(z.string()).nullish() }),
  ),
};
