import { candlesTool } from '@marketglass/tools/candles';
import { CANDLE_ROUTES, candlesOf } from '@marketglass/venue-blinkx/candles';
import { IST } from '@marketglass/venue-blinkx/market-hours';

export const getHistoricalCandles = candlesTool({
  name: 'get_historical_candles',
  title: 'Candles',
  description: 'Candles of NSE and BSE shares, indices and derivatives. A day opens at midnight IST (18:30 UTC).',
  routes: CANDLE_ROUTES,
  example: { symbol: 'RELIANCE', timeframe: '1d', limit: 20 },
  timeReading: IST,
  extraInput: {},
  source: candlesOf,
});
