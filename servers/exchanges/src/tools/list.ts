import { findMembers } from '@marketglass/markets/portfolio/members';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { defineTool } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { EXCHANGES, OFFER_NAMES } from '../public-data.ts';
import { ACCOUNT_VENUES } from '../venues.ts';

export const list = defineTool({
  name: 'exchanges_list',
  title: 'Exchanges and accounts',
  description: 'The accounts that are set up, and every exchange with what it offers.',
  risk: 'read',
  routes: [],
  input: z.object({}),
  output: z.object({ accounts: tableSchema, exchanges: tableSchema }),
  example: {},
  run: async (_args, { runtime }) => ({
    accounts: toTable(
      findMembers(ACCOUNT_VENUES, runtime).map(({ name, venue, isTestnet }) => ({
        account: name,
        exchange: venue.id,
        testnet: isTestnet || null,
      })),
    ),
    exchanges: toTable(
      EXCHANGES.map(({ id, name, hasAccounts, sources }) => ({
        exchange: id,
        name,
        offers: [...(hasAccounts ? ['accounts'] : []), ...[...sources.keys()].map((offer) => OFFER_NAMES[offer])].join(
          ' ',
        ),
      })),
    ),
  }),
});
