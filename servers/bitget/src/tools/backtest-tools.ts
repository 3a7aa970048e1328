import { backtestTools as mount } from '@marketglass/tools/backtest/tools';
import { CANDLE_SOURCE_ROUTES, type CandleSources, EXCHANGES } from '../candle-sources.ts';

export const backtestTools = mount({
  routes: CANDLE_SOURCE_ROUTES,
  exchanges: EXCHANGES,
  candles: (venue: CandleSources, exchange) => venue.candleSource(exchange),
  exampleSymbol: 'BTC/USDT',
  defaultTimeframe: '4h',
  zoneMinutes: 0,
  wholeShares: false,
});
