import { isoTime } from '@marketglass/core/time';
import { pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing } from '@marketglass/tools/listing';
import { both, ledgers, positions, walletHistory, wallets } from '@marketglass/venue-btse/endpoints';
import { spanOf } from '@marketglass/venue-btse/history';
import { listLedger } from '@marketglass/venue-btse/ledger';
import { z } from 'zod';
import { accountTool } from './account-tool.ts';
import { historyInput, presentSpan, spanOutput } from './fields.ts';
import { ledgerTotals } from './totals.ts';

const DEFAULT_DAYS = 30;

export const getWalletHistory = accountTool({
  name: 'btse_get_wallet_history',
  title: 'BTSE wallet history',
  description:
    'Deposits, withdrawals, transfers, funding payments and realised profit of the spot and futures wallets, ' +
    `newest first. The last ${DEFAULT_DAYS} days unless start is given. totals sums the whole range by type. ` +
    'symbol keeps the spot entries in its base coin and the futures entries that name it.',
  routes: [walletHistory, ...both(ledgers), ...both(wallets), positions],
  input: historyInput,
  output: z.object({ entries: tableSchema, totals: tableSchema, ...spanOutput, ...pageOutput }),
  example: {},
  async run({ count, cursor, ...filter }, account) {
    const span = await spanOf(account, filter, DEFAULT_DAYS);
    const listing = await listLedger(account, filter, span);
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
    return { ...page, totals, warnings: [...page.warnings, ...warnings], ...presentSpan(span) };
  },
});
