import { isoTime } from '@marketglass/core/time';
import { pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing, spanKeys, venueTool } from '@marketglass/tools';
import { btse, DEFAULT_DAYS } from '@marketglass/venue-btse';
import { z } from 'zod';
import { historyInput, historyPageSize } from './history-input.ts';
import { ledgerTotals } from './totals.ts';

export const getWalletHistory = venueTool(btse, {
  name: 'btse_get_wallet_history',
  title: 'BTSE wallet history',
  description:
    'Deposits, withdrawals, transfers, funding payments and realised profit of the spot and futures wallets, ' +
    `newest first. The last ${DEFAULT_DAYS.walletHistory} days unless start is given. totals sums the whole range by type. ` +
    'symbol keeps the spot entries in its base coin and the futures entries that name it.',
  routes: btse.routes.walletHistory,
  input: { ...historyInput, count: historyPageSize, cursor: pageInput.cursor },
  output: z.object({ entries: tableSchema, totals: tableSchema, ...spanKeys.output, ...pageOutput }),
  example: {},
  async run({ count, cursor, ...filter }, account) {
    const listing = await account.walletHistory(filter);
    const page = presentListing(
      'entries',
      listing,
      { limit: count, cursor },
      {
        toRow: ({ product: _product, ...entry }) => ({ ...entry, time: isoTime(entry.time) }),
        positionOf: ({ time, id, wallet, type, asset, amount }) => [-time, [id, wallet, type, asset, amount].join(' ')],
      },
    );
    const { totals, warnings } = ledgerTotals(listing.items);
    return { ...page, totals, warnings: [...page.warnings, ...warnings], ...spanKeys.present(listing) };
  },
});
