import type { CandleSource } from '@marketglass/markets/capabilities';
import type { Venue } from '@marketglass/markets/venue';
import {
  type IndicatorsRequest,
  indicatorsInput,
  indicatorsOutput,
  readIndicatorValues,
  translateIndicators,
} from '../indicators.ts';
import { capabilityTool, type ToolOptions } from './capability-tool.ts';

export function indicatorsTool(venue: Venue<CandleSource>, options: ToolOptions<IndicatorsRequest> = {}) {
  const tool = capabilityTool(venue, options, {
    name: `${venue.id}_get_indicators`,
    title: 'Indicators',
    description:
      'Indicator values on the last `count` closed bars, computed as `backtest` does; see list_indicators. ' +
      'By default RSI, MACD, Bollinger, ATR, EMA and ADX. pine: an indicator() script, whose plots are the columns.',
    riskReason: 'Looks something up and changes nothing. A Pine script in `pine` runs only where execute is allowed.',
    routes: venue.routes.candles,
    input: indicatorsInput,
    translate: translateIndicators,
    output: indicatorsOutput,
    example: {
      symbol: 'BTC/USDT',
      timeframe: '4h',
      indicators: [{ name: 'rsi' }, { name: 'ema', params: { period: 50 } }],
    },
    run: (args, account, context) => readIndicatorValues(venue.id, account.candles, args, context),
  });
  return { ...tool, executeArgument: 'pine' };
}
