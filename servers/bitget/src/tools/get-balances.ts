import { barePageInput } from '@marketglass/toolkit/paging';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { defineTool, type ToolContext } from '@marketglass/toolkit/tool';
import { balancesOutput, presentBalances } from '@marketglass/tools/balances';
import type { Account } from '@marketglass/venue-bitget/account/account';
import { BALANCE_ENDPOINTS } from '@marketglass/venue-bitget/account/balances';
import { SESSION_ROUTES } from '@marketglass/venue-bitget/account/session';
import { z } from 'zod';

export const getBalances = defineTool({
  name: 'bitget_get_balances',
  title: 'Balances',
  description: "Your balances by wallet, earn included, and Bitget's USDT value of each wallet.",
  risk: 'read',
  routes: [...SESSION_ROUTES, ...BALANCE_ENDPOINTS],
  input: z.object(barePageInput),
  output: balancesOutput.extend({ wallets: tableSchema }),
  example: {},
  async run(args, { venue }: ToolContext<Account>) {
    const listing = await venue.balances();
    const wallets = toTable(listing.values.map(({ wallet, usdtValue }) => ({ wallet, usdt_value: usdtValue })));
    return { ...presentBalances(listing, args), wallets };
  },
});
