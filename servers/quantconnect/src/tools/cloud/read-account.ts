import { trustOutput } from '@marketglass/toolkit/paging';
import { routes } from '@marketglass/venue-quantconnect';
import { z } from 'zod';
import { readTool } from '../support/read-tool.ts';
import { amount, resultFooter } from '../support/tables.ts';

export const readAccount = readTool({
  name: 'read_account',
  title: 'Account',
  description: "The account's organization and credit balance.",
  routes: routes.organization,
  input: z.object({}),
  output: z.object({ organization_id: z.string(), credit_balance: amount, ...trustOutput }),
  example: {},
  async run(_, { venue }) {
    const { data, asOf } = await venue.organization();
    return { organization_id: data.organizationId, credit_balance: data.creditBalance, ...resultFooter(asOf) };
  },
});
