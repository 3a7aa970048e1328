import { CodedError } from '@marketglass/core/errors';
import { DAY, isoTime } from '@marketglass/core/time';
import type { LedgerEntry, LedgerType } from '@marketglass/markets/model/ledger';
import type { PortfolioVenue } from '@marketglass/markets/portfolio/members';
import { readLedger } from '@marketglass/markets/portfolio/profit';
import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { z } from 'zod';
import { presentListing } from '../listing.ts';
import { sourcedLayout } from '../sourced.ts';
import { accountsTool, periodInput, presentSpan, spanOf, spanOutput } from './accounts-tool.ts';
import { listAcross } from './across-accounts.ts';

const TYPES: LedgerType[] = ['realized_pnl', 'funding', 'fee', 'deposit', 'withdrawal', 'transfer', 'trade', 'other'];

const layout = sourcedLayout<LedgerEntry>('account', {
  toRow: ({ time, type, asset, amount, symbol, wallet, venueType, id, extra }) => ({
    time: isoTime(time),
    type,
    asset,
    amount,
    symbol,
    wallet,
    venue_type: venueType,
    id,
    ...extra,
  }),
  positionOf: ({ time, id }) => [-time, id],
});

export function ledgerTool(prefix: string, venues: readonly PortfolioVenue[]) {
  return accountsTool(venues, {
    name: `${prefix}_get_ledger`,
    title: 'Ledger',
    description: 'Every movement of your money, signed, newest first; 30d by default.',
    reads: ['ledger', 'markets'],
    input: { ...periodInput, type: z.enum(TYPES).optional(), asset: nameField.optional(), ...barePageInput },
    output: z.object({ entries: tableSchema, ...spanOutput, ...pageOutput }),
    async run(args, selection, { timing }) {
      const span = spanOf(args, 30 * DAY);
      const isWanted = ({ type, asset }: LedgerEntry) =>
        (args.type ?? type) === type && (args.asset ?? asset).toUpperCase() === asset.toUpperCase();
      const listing = await listAcross<LedgerEntry>(selection, timing, {
        async read(inquiry, member) {
          const ledger = await readLedger(inquiry, member, span);
          return ledger instanceof CodedError ? ledger : { ...ledger, items: ledger.items.filter(isWanted) };
        },
        marketOf: ({ symbol }) => ({ symbol, market: null }),
      });
      return { ...presentListing('entries', listing, args, layout), ...presentSpan(span) };
    },
  });
}
