import { parseTimeframe } from '@marketglass/core/timeframe';
import { nameField, parsedText, timeField } from '@marketglass/toolkit/fields';
import { pageInput } from '@marketglass/toolkit/paging';
import {
  candlesTool,
  countField,
  marketField,
  orderBookTool,
  orderFilterInput,
  tickersTool,
  tradesTool,
} from '@marketglass/tools';
import { btse } from '@marketglass/venue-btse';

/** BTSE's name for monthly bars. */
const MONTH_IN_MINUTES = '43200';

const resolutionField = parsedText((text) => parseTimeframe(text === MONTH_IN_MINUTES ? '1M' : text));

export const getMarketSummary = tickersTool(btse, {
  name: 'btse_get_market_summary',
  title: 'BTSE market summary',
  description:
    'Last price, best bid and ask, 24-hour range, change and volume, and for futures funding, open interest and ' +
    'contract size. By symbol; a coin such as BTC finds all its markets. No key needed.',
  input: { ...orderFilterInput, ...pageInput },
  example: { symbol: 'BTC' },
});

export const getOrderbook = orderBookTool(btse, {
  name: 'btse_get_orderbook',
  title: 'BTSE order book',
  description:
    'The best bids and asks of one market, with the spread and the quote value of the levels shown. ' +
    'Quantities are in the base coin. No key needed.',
  example: { symbol: 'BTC-PERP', depth: 5 },
});

export const getTrades = tradesTool(btse, {
  name: 'btse_get_trades',
  title: 'BTSE recent trades',
  description:
    "The latest public trades of one market, newest first, in the base coin. For the account's own, use " +
    'btse_get_trade_history. No key needed.',
  input: { symbol: nameField, market: marketField, limit: countField(20, 500), cursor: pageInput.cursor },
  rename: { limit: 'count' },
  example: { symbol: 'ETH-PERP' },
});

export const getOhlcv = candlesTool(btse, {
  name: 'btse_get_ohlcv',
  title: 'BTSE candles',
  description:
    'Closed candles, oldest first: the latest `limit`, or any range from `start`. quote_volume is exact; volume (base coin) is estimated. ' +
    'Missing bars are listed in `gaps`; the unfinished bar is in `forming`. No key needed.',
  input: {
    symbol: nameField,
    market: marketField,
    timeframe: resolutionField.describe('Minutes, or such as 4h, 1d, 1w'),
    start: timeField().optional(),
    end: timeField().optional().describe('Exclusive'),
    ...pageInput,
  },
  rename: { timeframe: 'resolution' },
  example: { symbol: 'BTC-PERP', resolution: '60', limit: 24 },
});
