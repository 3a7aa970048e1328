import { nameField } from '@marketglass/toolkit/fields';
import { marketField } from '@marketglass/tools/market-fields';
import { presentTrades, tradesOutput } from '@marketglass/tools/trades';
import { MAX_TRADES, TRADE_ENDPOINTS } from '@marketglass/venue-bitget/market/trades';
import { z } from 'zod';
import { marketTool } from './support.ts';

export const getTrades = marketTool({
  name: 'bitget_get_trades',
  title: 'Recent trades',
  description: "A market's latest public trades, newest first. side is the taker's.",
  routes: TRADE_ENDPOINTS,
  input: z.object({ symbol: nameField, market: marketField, limit: z.int().min(1).max(MAX_TRADES).default(50) }),
  output: tradesOutput,
  example: { symbol: 'BTC/USDT', limit: 10 },
  run: async ({ symbol, market, limit }, { venue }) =>
    presentTrades(await venue.tradesOf(await venue.findMarket(symbol, market), limit), { limit }),
});
