import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { routes } from '@marketglass/venue-quantconnect';
import { z } from 'zod';
import { readTool } from '../support/read-tool.ts';
import { tablePage } from '../support/tables.ts';

export const readLeanVersions = readTool({
  name: 'read_lean_versions',
  title: 'LEAN versions',
  description: 'LEAN versions, newest first.',
  routes: routes.leanVersions,
  input: z.object(barePageInput),
  output: z.object({ versions: tableSchema, ...pageOutput }),
  example: {},
  async run(args, { venue }) {
    const { items, asOf, ...completeness } = await venue.leanVersions();
    return tablePage('versions', args, {
      items,
      positionOf: ({ id }) => [-Number(id) || 0, id],
      toRow: ({ created, ...version }) => ({ ...version, created_at: created }),
      asOf,
      completeness,
    });
  },
});
