import { accountListTools, portfolioTools } from '@marketglass/tools';
import { backtestTools } from '@marketglass/tools/backtest/tools';
import { findExchange, sourceOf, sourcesOf } from './public-data.ts';
import { list } from './tools/list.ts';
import { publicDataTools } from './tools/public-data.ts';
import { screenTools } from './tools/screen.ts';
import { ACCOUNT_VENUES } from './venues.ts';

const PREFIX = 'exchanges';
const DEFAULT_CANDLES = sourceOf(findExchange('binance'), 'candles');

const backtester = backtestTools({
  venues: [DEFAULT_CANDLES, ...sourcesOf('candles').filter((source) => source !== DEFAULT_CANDLES)],
  namePrefix: `${PREFIX}_`,
  exampleSymbol: 'BTC/USDT',
  defaultTimeframe: '4h',
  zoneMinutes: 0,
  wholeShares: false,
});

/** For the examples. Binance and BTSE give spot fills only by symbol, so their ledgers are never whole. */
const WHOLE_LEDGERS = { accounts: ['bybit', 'kraken', 'okx'] };

export const tools = [
  list,
  ...portfolioTools(PREFIX, ACCOUNT_VENUES, WHOLE_LEDGERS),
  ...accountListTools(PREFIX, ACCOUNT_VENUES),
  ...publicDataTools,
  ...screenTools,
  ...backtester,
];
