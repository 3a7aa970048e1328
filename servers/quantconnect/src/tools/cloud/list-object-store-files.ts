import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { incomplete, mergeWarnings, routes } from '@marketglass/venue-quantconnect';
import { z } from 'zod';
import { organization } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { amount, tablePage } from '../support/tables.ts';

export const listObjectStoreFiles = readTool({
  name: 'list_object_store_files',
  title: 'Object store',
  description: 'Files and folders at a path in the object store.',
  routes: routes.storedObjects,
  input: z.object({ ...organization, path: z.string().max(1024).optional(), ...barePageInput }),
  output: z.object({ objects: tableSchema, bytes_used: amount, ...pageOutput }),
  example: { path: 'models' },
  async run(args, { venue }) {
    const { items, asOf, pageCount, bytesUsed, ...completeness } = await venue.storedObjects(
      args.path,
      args.organization_id,
    );
    const page = tablePage('objects', args, {
      items,
      positionOf: ({ key }) => [0, key],
      toRow: ({ key, folder, size, mime, modified }) => ({ key, folder, bytes: size, mime, modified_at: modified }),
      asOf,
      completeness: mergeWarnings(
        completeness,
        (pageCount ?? 1) > 1 &&
          incomplete(
            `This is the first of ${pageCount} pages, and QuantConnect documents no way to ask for more. Name a deeper path.`,
          ),
      ),
    });
    return { ...page, bytes_used: bytesUsed };
  },
});
