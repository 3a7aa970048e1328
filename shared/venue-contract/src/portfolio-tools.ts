import { isoTime } from '@marketglass/core/time';
import type { Equity, KeyPermissions, Ledger } from '@marketglass/markets/capabilities';
import { wholeListing } from '@marketglass/markets/listing';
import type { Venue } from '@marketglass/markets/venue';
import { pageInput, pageOutput } from '@marketglass/toolkit/paging';
import { type Row, tableSchema } from '@marketglass/toolkit/table';
import { presentListing, venueTool } from '@marketglass/tools';
import { z } from 'zod';

// The portfolio's tools sum these capabilities, which would hide a lost row. The tools here show the rows as they are.

const plainTool = (name: string) => ({
  name,
  title: name,
  description: name,
  output: z.object({ rows: tableSchema, ...pageOutput }),
});

export function equityTool(venue: Venue<Equity>) {
  return venueTool(venue, {
    ...plainTool('equity'),
    routes: venue.routes.equity,
    input: pageInput,
    example: {},
    run: async (page, account) =>
      presentListing('rows', await account.equity(), page, {
        toRow: ({ wallet, asset, quantity, isValueOnly = false }) => ({
          wallet,
          asset,
          quantity,
          is_value_only: isValueOnly,
        }),
        positionOf: ({ wallet, asset }) => [0, `${wallet} ${asset}`],
      }),
  });
}

export function ledgerTool(venue: Venue<Ledger>) {
  return venueTool(venue, {
    ...plainTool('ledger'),
    routes: venue.routes.ledger,
    input: { start: z.string(), end: z.string(), ...pageInput },
    example: { start: '2025-01-01', end: '2025-01-02' },
    async run({ start, end, ...page }, account) {
      const listing = await account.ledger({ start: Date.parse(start), end: Date.parse(end) });
      return presentListing('rows', listing, page, {
        toRow: ({ id, time, type, asset, amount, symbol, wallet }): Row => ({
          id,
          time: isoTime(time),
          type,
          asset,
          amount,
          symbol,
          wallet,
        }),
        positionOf: ({ time, id }) => [time, id],
      });
    },
  });
}

export function keyPermissionsTool(venue: Venue<KeyPermissions>) {
  return venueTool(venue, {
    ...plainTool('key_permissions'),
    routes: venue.routes.keyPermissions,
    input: {},
    example: {},
    async run(_, account) {
      const listing = wholeListing([await account.keyPermissions()], Date.now());
      return presentListing(
        'rows',
        listing,
        { limit: 1 },
        {
          toRow: ({ canTrade, canWithdraw }) => ({ can_trade: canTrade, can_withdraw: canWithdraw }),
          positionOf: () => [0, ''],
        },
      );
    },
  });
}
