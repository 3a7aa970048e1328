import { backtestTools as mount } from '@marketglass/tools/backtest/tools';
import { CANDLE_ROUTES, candlesOf } from '@marketglass/venue-blinkx/candles';
import { IST } from '@marketglass/venue-blinkx/market-hours';

export const backtestTools = mount({
  routes: CANDLE_ROUTES,
  exchanges: ['blinkx'],
  candles: candlesOf,
  exampleSymbol: 'RELIANCE',
  defaultTimeframe: '1d',
  zoneMinutes: IST.zoneMinutes,
  wholeShares: true,
});
