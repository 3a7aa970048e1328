import { candlesTool } from '@marketglass/tools/candles';
import { type BlinkxAccount, blinkx, IST } from '@marketglass/venue-blinkx';

export const getHistoricalCandles = candlesTool({
  name: 'get_historical_candles',
  title: 'Candles',
  description: 'Candles of NSE and BSE shares, indices and derivatives. A day opens at midnight IST (18:30 UTC).',
  routes: blinkx.routes.candles,
  example: { symbol: 'RELIANCE', timeframe: '1d', limit: 20 },
  timeReading: IST,
  extraInput: {},
  source: (venue: BlinkxAccount) => venue.candles,
});
