import { balancesOutput, presentBalances } from '@marketglass/tools/balances';
import { readMargins } from '@marketglass/venue-blinkx/account';
import { endpoints } from '@marketglass/venue-blinkx/endpoints';
import { z } from 'zod';
import { accountTool } from './account-tool.ts';

export const getMargins = accountTool({
  name: 'blinkx_get_margins',
  title: 'Margins',
  description: 'Funds by segment. total is the net margin, and locked is what is in use.',
  routes: [endpoints.margins],
  input: z.object({}),
  output: balancesOutput,
  run: async (_, { venue }) => presentBalances(await readMargins(venue), { limit: 10 }),
});
