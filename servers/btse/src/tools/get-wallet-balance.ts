import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { balancesOutput, presentBalances } from '@marketglass/tools/balances';
import { both, positions, wallets } from '@marketglass/venue-btse/endpoints';
import { listWallets } from '@marketglass/venue-btse/wallets';
import { accountTool } from './account-tool.ts';
import { balancesOf, marginTable } from './wallet-tables.ts';

export const getWalletBalance = accountTool({
  name: 'btse_get_wallet_balance',
  title: 'BTSE balances',
  description:
    'Non-zero balances of the spot wallet, the cross futures wallet and every isolated wallet. ' +
    '`margin` values each futures wallet as a whole: do not add it to `balances`.',
  routes: [...both(wallets), positions],
  input: {
    wallet: nameField.optional().describe('spot, futures, CROSS@ or such as ISOLATED@BTC-PERP-USDT'),
    ...pageInput,
  },
  output: balancesOutput.extend({ margin: tableSchema }),
  example: {},
  async run(args, account) {
    const listing = await listWallets(account, args.wallet);
    return { ...presentBalances(balancesOf(listing), args), margin: marginTable(listing) };
  },
});
