import { backtestTools as mount } from '@marketglass/tools/backtest/tools';
import { CANDLE_ROUTES, candlesOf } from '../adapter/candles.ts';
import { IST } from '../adapter/market-hours.ts';

export const backtestTools = mount({
  routes: CANDLE_ROUTES,
  exchanges: ['blinkx'],
  candles: candlesOf,
  exampleSymbol: 'RELIANCE',
  defaultTimeframe: '1d',
  zoneMinutes: IST.zoneMinutes,
  wholeShares: true,
});
