import { nameField } from '@marketglass/toolkit/fields';
import { marketField } from '@marketglass/tools/market-fields';
import { orderBookOutput, presentOrderBook } from '@marketglass/tools/order-book';
import { MAX_LEVELS, ORDER_BOOK_ENDPOINTS } from '@marketglass/venue-bitget/market/order-book';
import { z } from 'zod';
import { marketTool } from './support.ts';

export const getOrderBook = marketTool({
  name: 'bitget_get_order_book',
  title: 'Order book',
  description: 'Best bids and asks, with the spread and the depth of the levels shown.',
  routes: ORDER_BOOK_ENDPOINTS,
  input: z.object({ symbol: nameField, market: marketField, depth: z.int().min(1).max(MAX_LEVELS).default(15) }),
  output: orderBookOutput,
  example: { symbol: 'BTC/USDT:USDT', depth: 10 },
  run: async ({ symbol, market, depth }, { venue }) =>
    presentOrderBook(await venue.orderBookOf(await venue.findMarket(symbol, market), depth), depth),
});
