import { nameField } from '@marketglass/toolkit/fields';
import { marketField } from '@marketglass/tools/market-fields';
import { orderBookOutput, presentOrderBook } from '@marketglass/tools/order-book';
import { book } from '@marketglass/venue-btse/endpoints';
import { readOrderBook } from '@marketglass/venue-btse/market-data';
import { accountTool } from './account-tool.ts';
import { countField } from './fields.ts';

export const getOrderbook = accountTool({
  name: 'btse_get_orderbook',
  title: 'BTSE order book',
  description:
    'The best bids and asks of one market, with the spread and the quote value of the levels shown. ' +
    'Quantities are in the base coin. No key needed.',
  routes: [book],
  input: { symbol: nameField, market: marketField, depth: countField(20, 50) },
  output: orderBookOutput,
  example: { symbol: 'BTC-PERP', depth: 5 },
  async run({ symbol, market, depth }, account) {
    const found = await account.candles.findMarket(symbol, market);
    return presentOrderBook(await readOrderBook(account, found, depth), depth);
  },
});
