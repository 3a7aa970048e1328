import { backtestTools as mount } from '@marketglass/tools/backtest/tools';
import { type BlinkxAccount, blinkx, IST } from '@marketglass/venue-blinkx';

export const backtestTools = mount({
  routes: blinkx.routes.candles,
  exchanges: ['blinkx'],
  candles: (venue: BlinkxAccount) => venue.candles,
  exampleSymbol: 'RELIANCE',
  defaultTimeframe: '1d',
  zoneMinutes: IST.zoneMinutes,
  wholeShares: true,
});
