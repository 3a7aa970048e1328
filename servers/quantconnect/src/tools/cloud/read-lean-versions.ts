import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { account } from '@marketglass/venue-quantconnect/endpoints/account';
import { z } from 'zod';
import { readTool } from '../support/read-tool.ts';
import { tablePage } from '../support/tables.ts';

export const readLeanVersions = readTool({
  name: 'read_lean_versions',
  title: 'LEAN versions',
  description: 'LEAN versions, newest first.',
  routes: [account.leanVersions],
  input: z.object(barePageInput),
  output: z.object({ versions: tableSchema, ...pageOutput }),
  example: {},
  async run(args, { venue }) {
    const { data, asOf } = await venue.read(account.leanVersions);
    return tablePage('versions', args, {
      items: data.versions,
      positionOf: ({ id }) => [-Number(id) || 0, id],
      toRow: ({ created, ...version }) => ({ ...version, created_at: created }),
      asOf,
    });
  },
});
