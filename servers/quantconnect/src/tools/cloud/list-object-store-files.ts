import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { account } from '@marketglass/venue-quantconnect/endpoints/account';
import { lacking } from '@marketglass/venue-quantconnect/lean/backtest';
import { z } from 'zod';
import { organization, organizationOf } from '../support/organization.ts';
import { readTool } from '../support/read-tool.ts';
import { amount, tablePage } from '../support/tables.ts';

export const listObjectStoreFiles = readTool({
  name: 'list_object_store_files',
  title: 'Object store',
  description: 'Files and folders at a path in the object store.',
  routes: [account.read, account.objects],
  input: z.object({ ...organization, path: z.string().max(1024).optional(), ...barePageInput }),
  output: z.object({ objects: tableSchema, bytes_used: amount, ...pageOutput }),
  example: { path: 'models' },
  async run(args, context) {
    const organizationId = await organizationOf(args.organization_id, context);
    const { data, asOf } = await context.venue.read(account.objects, { organizationId, path: args.path });
    const page = tablePage('objects', args, {
      items: data.objects,
      positionOf: ({ key }) => [0, key],
      toRow: ({ key, folder, size, mime, modified }) => ({ key, folder, bytes: size, mime, modified_at: modified }),
      asOf,
      caveats:
        (data.totalPages ?? 1) > 1 &&
        lacking(
          `This is the first of ${data.totalPages} pages, and QuantConnect documents no way to ask for more. Name a deeper path.`,
        ),
    });
    return { ...page, bytes_used: data.objectStorageUsed };
  },
});
