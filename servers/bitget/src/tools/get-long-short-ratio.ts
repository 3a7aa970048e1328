import { isoOrNull } from '@marketglass/core/time';
import { nameField } from '@marketglass/toolkit/fields';
import { barePageInput, pageOutput } from '@marketglass/toolkit/paging';
import { tableSchema } from '@marketglass/toolkit/table';
import { presentListing, venueTool } from '@marketglass/tools';
import { z } from 'zod';
import { bitget } from '../venue.ts';

export const getLongShortRatio = venueTool(bitget, {
  name: 'bitget_get_long_short_ratio',
  title: 'Long/short ratio',
  description: "A perpetual's long and short shares over time, newest first. For taker_volume, volume bought and sold.",
  routes: bitget.routes.longShortRatios,
  input: {
    symbol: nameField,
    kind: z.enum(['accounts', 'positions', 'overall', 'taker_volume']).default('accounts'),
    period: z.enum(['5m', '15m', '30m', '1h', '2h', '4h', '6h', '12h', '1d']).default('1h'),
    ...barePageInput,
  },
  output: z.object({ symbol: z.string(), ratios: tableSchema, ...pageOutput }),
  example: { symbol: 'BTCUSDT' },
  async run(args, account) {
    const { symbol, ...ratios } = await account.longShortRatios(args.symbol, args);
    const page = presentListing('ratios', ratios, args, {
      positionOf: ({ time }) => [-time, ''],
      toRow: ({ time, long, short, ratio }) => ({ time: isoOrNull(time), long, short, ratio }),
    });
    return { symbol, ...page };
  },
});
