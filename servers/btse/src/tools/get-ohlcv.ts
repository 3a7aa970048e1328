import { parseTimeframe } from '@marketglass/core/timeframe';
import { nameField, parsedText, timeField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import { candlesOutput, readCandlePage } from '@marketglass/tools/candles-page';
import { marketField } from '@marketglass/tools/market-fields';
import { klines } from '@marketglass/venue-btse/endpoints';
import { accountTool } from './account-tool.ts';

/** BTSE's name for monthly bars. */
const MONTH_IN_MINUTES = '43200';

export const getOhlcv = accountTool({
  name: 'btse_get_ohlcv',
  title: 'BTSE candles',
  description:
    'Closed candles, oldest first: the latest `limit`, or any range from `start`. quote_volume is exact; volume (base coin) is estimated. ' +
    'Missing bars are listed in `gaps`; the unfinished bar is in `forming`. No key needed.',
  routes: [klines],
  input: {
    symbol: nameField,
    market: marketField,
    resolution: parsedText((text) => parseTimeframe(text === MONTH_IN_MINUTES ? '1M' : text)).describe(
      'Minutes, or such as 4h, 1d, 1w',
    ),
    start: timeField().optional(),
    end: timeField().optional().describe('Exclusive'),
    ...pageInput,
  },
  output: candlesOutput,
  example: { symbol: 'BTC-PERP', resolution: '60', limit: 24 },
  run: (args, account, context) => readCandlePage(account.candles, { ...args, timeframe: args.resolution }, context),
});
