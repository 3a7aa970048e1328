import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput, pageOutput, trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { account } from '../../adapter/endpoints/account.ts';
import { lacking } from '../../lean/backtest.ts';
import { pathField } from '../support/arguments.ts';
import type { Context } from '../support/context.ts';
import { readTool } from '../support/read-tool.ts';
import { amount, closing, tablePage, text } from '../support/tables.ts';

const organization = { organization_id: nameField.optional() };

async function organizationOf(given: string | undefined, { venue }: Context): Promise<string> {
  return given ?? (await venue.read(account.read)).data.organizationId;
}

export const readAccount = readTool({
  name: 'read_account',
  title: 'Account',
  description: "The account's organization and credit balance.",
  routes: [account.read],
  input: z.object({}),
  output: z.object({ organization_id: z.string(), credit_balance: amount, ...trustOutput }),
  example: {},
  async run(_, { venue }) {
    const { data, asOf } = await venue.read(account.read);
    return { organization_id: data.organizationId, credit_balance: data.creditBalance, ...closing(asOf) };
  },
});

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
