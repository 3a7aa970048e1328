import { indicatorsTool } from '@marketglass/tools/indicators';
import { BITGET_CANDLE_ENDPOINTS } from '@marketglass/venue-bitget/market/candle-feed';
import { BITGET_MARKET_ENDPOINTS } from '@marketglass/venue-bitget/market/markets';
import type { Bitget } from '../venue.ts';

export const getIndicators = indicatorsTool({
  name: 'bitget_get_indicators',
  routes: [...BITGET_MARKET_ENDPOINTS, ...BITGET_CANDLE_ENDPOINTS],
  source: (venue: Bitget) => venue.candlesOf('last'),
});
