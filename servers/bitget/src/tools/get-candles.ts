import { candlesTool } from '@marketglass/tools/candles';
import { marketField } from '@marketglass/tools/market-fields';
import {
  BITGET_CANDLE_ENDPOINTS,
  BITGET_REFERENCE_PRICE_ENDPOINTS,
} from '@marketglass/venue-bitget/market/candle-feed';
import { BITGET_MARKET_ENDPOINTS } from '@marketglass/venue-bitget/market/markets';
import { z } from 'zod';
import type { Bitget } from '../venue.ts';

export const getCandles = candlesTool({
  name: 'bitget_get_candles',
  title: 'Candles',
  description: 'Candles on UTC boundaries. BTC/USDT is spot, BTC/USDT:USDT the perpetual. Volume is in the base coin.',
  routes: [...BITGET_MARKET_ENDPOINTS, ...BITGET_CANDLE_ENDPOINTS, ...BITGET_REFERENCE_PRICE_ENDPOINTS],
  example: { symbol: 'BTC/USDT', timeframe: '1h', limit: 24 },
  extraInput: { market: marketField, price_type: z.enum(['last', 'mark', 'index']).default('last') },
  source: (venue: Bitget, { price_type }) => venue.candlesOf(price_type),
});
