import { trustOutput } from '@marketglass/toolkit/paging';
import { account } from '@marketglass/venue-quantconnect/endpoints/account';
import { z } from 'zod';
import { pathField } from '../support/arguments.ts';
import { organization, organizationOf } from '../support/organization.ts';
import { readTool } from '../support/read-tool.ts';
import { amount, closing, text } from '../support/tables.ts';

export const readObjectProperties = readTool({
  name: 'read_object_properties',
  title: 'Stored file',
  description: "A stored file's size, type and dates, without its content.",
  routes: [account.read, account.objectProperties],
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
  async run(args, context) {
    const organizationId = await organizationOf(args.organization_id, context);
    const { data, asOf } = await context.venue.read(account.objectProperties, { organizationId, key: args.key });
    const { key, size, mime, md5, created, modified } = data.metadata;
    return { key, bytes: size, mime, md5, created_at: created, modified_at: modified, ...closing(asOf) };
  },
});
