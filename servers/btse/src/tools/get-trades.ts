import { nameField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { marketField } from '@marketglass/tools/market-fields';
import { presentTrades, tradesOutput } from '@marketglass/tools/trades';
import { trades } from '@marketglass/venue-btse/endpoints';
import { listTrades } from '@marketglass/venue-btse/market-data';
import { accountTool } from './account-tool.ts';
import { countField } from './fields.ts';

export const getTrades = accountTool({
  name: 'btse_get_trades',
  title: 'BTSE recent trades',
  description:
    "The latest public trades of one market, newest first, in the base coin. For the account's own, use " +
    'btse_get_trade_history. No key needed.',
  routes: [trades],
  input: { symbol: nameField, market: marketField, count: countField(20, 500), cursor: pageInput.cursor },
  output: tradesOutput,
  example: { symbol: 'ETH-PERP' },
  async run({ symbol, market, count, cursor }, account) {
    const found = await account.candles.findMarket(symbol, market);
    return presentTrades({ ...found, ...(await listTrades(account, found, count)) }, { limit: count, cursor });
  },
});
