import { BITGET_CANDLE_ENDPOINTS } from '@marketglass/candles/sources/bitget/feed';
import { BITGET_MARKET_ENDPOINTS } from '@marketglass/candles/sources/bitget/markets';
import { indicatorsTool } from '@marketglass/tools/indicators';
import type { Bitget } from '../adapter/venue.ts';

export const getIndicators = indicatorsTool({
  name: 'bitget_get_indicators',
  routes: [...BITGET_MARKET_ENDPOINTS, ...BITGET_CANDLE_ENDPOINTS],
  source: (venue: Bitget) => venue.candlesOf('last'),
});
