import { isoTime } from '@marketglass/core/time';
import { nameField } from '@marketglass/toolkit/fields';
import { trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { venueTool } from '@marketglass/tools';
import { btse } from '@marketglass/venue-btse';
import { z } from 'zod';

export const getLeverage = venueTool(btse, {
  name: 'btse_get_leverage',
  title: 'BTSE leverage setting',
  description:
    'The leverage and margin mode set for one futures market, for each side in hedge mode. ' +
    'at_maximum means the most that cross margin allows, for which BTSE gives no number.',
  routes: btse.routes.leverage,
  input: { symbol: nameField },
  output: z.object({ leverage: tableSchema, ...trustOutput }),
  example: { symbol: 'ETH-PERP' },
  async run({ symbol }, account) {
    const { items, complete, warnings, asOf } = await account.leverage(symbol);
    const rows = items.map((setting) => ({
      symbol: setting.symbol,
      position_side: setting.positionDirection,
      leverage: setting.leverage || null,
      at_maximum: setting.leverage === 0 || null,
      margin_mode: setting.marginMode?.toLowerCase(),
    }));
    return { leverage: toTable(rows), complete, warnings, as_of: isoTime(asOf) };
  },
});
