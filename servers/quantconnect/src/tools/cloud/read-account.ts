import { trustOutput } from '@marketglass/toolkit/paging';
import { account } from '@marketglass/venue-quantconnect/endpoints/account';
import { z } from 'zod';
import { readTool } from '../support/read-tool.ts';
import { amount, closing } from '../support/tables.ts';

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
