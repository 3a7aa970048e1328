import { isoTime } from '@marketglass/core/time';
import { nameField } from '@marketglass/toolkit/fields';
import { trustOutput } from '@marketglass/toolkit/paging';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { leverage } from '@marketglass/venue-btse/endpoints';
import { listLeverage } from '@marketglass/venue-btse/terms';
import { z } from 'zod';
import { accountTool } from './account-tool.ts';

export const getLeverage = accountTool({
  name: 'btse_get_leverage',
  title: 'BTSE leverage setting',
  description:
    'The leverage and margin mode set for one futures market, for each side in hedge mode. ' +
    'at_maximum means the most that cross margin allows, for which BTSE gives no number.',
  routes: [leverage],
  input: { symbol: nameField },
  output: z.object({ leverage: tableSchema, ...trustOutput }),
  example: { symbol: 'ETH-PERP' },
  async run({ symbol }, account) {
    const market = await account.candles.findMarket(symbol, 'futures');
    const { items, complete, warnings, asOf } = await listLeverage(account, market);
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
