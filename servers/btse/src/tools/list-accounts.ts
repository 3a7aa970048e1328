import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { defineTool } from '@marketglass/toolkit/tool';
import { btse } from '@marketglass/venue-btse';
import { z } from 'zod';

export const listAccounts = defineTool({
  name: 'btse_list_accounts',
  title: 'BTSE accounts',
  description:
    'The accounts that the other tools take as account_id, each live or testnet. Without one they use "default".',
  risk: 'read',
  routes: [],
  input: z.object({}),
  output: z.object({ accounts: tableSchema }),
  example: {},
  run: async (_args, { runtime }) => ({
    accounts: toTable(
      btse
        .accounts(runtime)
        .all()
        .map(({ id, testnet, hasKey }) => ({ id, env: testnet ? 'testnet' : 'live', has_key: hasKey })),
    ),
  }),
});
