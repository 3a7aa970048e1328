import { trustOutput } from '@marketglass/toolkit/paging';
import { routes } from '@marketglass/venue-quantconnect';
import { z } from 'zod';
import { organization, pathField } from '../support/arguments.ts';
import { readTool } from '../support/read-tool.ts';
import { amount, resultFooter, text } from '../support/tables.ts';

export const readObjectProperties = readTool({
  name: 'read_object_properties',
  title: 'Stored file',
  description: "A stored file's size, type and dates, without its content.",
  routes: routes.storedObject,
  input: z.object({ ...organization, key: pathField }),
  output: z.object({
    key: z.string(),
    bytes: amount,
    mime: text,
    md5: text,
    created_at: text,
    modified_at: text,
    ...trustOutput,
  }),
  example: { key: 'models/weights.json' },
  async run(args, { venue }) {
    const { data, asOf } = await venue.storedObject(args.key, args.organization_id);
    const { key, size, mime, md5, created, modified } = data.metadata;
    return { key, bytes: size, mime, md5, created_at: created, modified_at: modified, ...resultFooter(asOf) };
  },
});
