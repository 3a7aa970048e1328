import { balancesOutput, presentBalances } from '@marketglass/tools/balances';
import { blinkx } from '@marketglass/venue-blinkx';
import { z } from 'zod';
import { accountTool } from './account-tool.ts';

export const getMargins = accountTool({
  name: 'blinkx_get_margins',
  title: 'Margins',
  description: 'Funds by segment. total is the net margin, and locked is what is in use.',
  routes: blinkx.routes.balances,
  input: z.object({}),
  output: balancesOutput,
  run: async (_, { venue }) => presentBalances(await venue.balances({}), { limit: 10 }),
});
